"""How good a rewrite is. The search that makes training pairs and the final choice both go by this score."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from torch import Tensor

from restyle.models.graft.config import Score
from restyle.models.graft.content import Content, Counts
from restyle.models.graft.edits import EditProblem, Edits, edited
from restyle.nn.language_model import LanguageModel
from restyle.nn.lexicon import Lexicon, Sentence
from restyle.nn.vocabulary import UNK
from restyle.text.words import clauses

Terms = dict[str, np.ndarray]  # by their names in `Score`, a value a candidate; higher is better

_CLAUSE_MARKS = (",", ";", "and", "but", "...", "-")
_CLAUSE_SLACK = 0.7  # nats below even odds: a clause that says nothing either way is not a fault


class CandidateRewrite(NamedTuple):
    edits: Edits
    log_probability: float = 0.0  # under the editor, with the beam's bonus, if it made the proposal


class Choice(NamedTuple):
    edits: Edits
    score: float
    style: float  # log p(target)
    clauses: float


class Scorer:
    def __init__(
        self,
        lexicon: Lexicon,
        style_logits: Callable[[Sequence[Sentence]], Tensor],
        lms: Sequence[LanguageModel],
        counts: Sequence[Counts],
    ) -> None:
        self._content = Content(lexicon, counts)
        self._style_logits, self._lms = style_logits, lms
        self._marks = set(lexicon.encode(_CLAUSE_MARKS)) - {UNK}

    def choose(
        self,
        problems: Sequence[EditProblem],
        candidates: Sequence[Sequence[CandidateRewrite]],
        score: Score,
        shortlists: Sequence[int],
        count: int = 1,
    ) -> list[list[Choice]]:
        """Each problem's `count` best candidates. The language models, being slow, read only `shortlists`."""
        chosen: list[list[Choice]] = [[] for _ in problems]
        flat = [candidate for group in candidates for candidate in group]
        if not flat:
            return chosen
        owners = np.repeat(np.arange(len(problems)), [len(group) for group in candidates])
        asked = [problems[owner] for owner in owners.tolist()]
        outputs = [edited(problem.sentence, c.edits) for problem, c in zip(asked, flat, strict=True)]
        terms = self.style_terms(asked, outputs, score.margin)
        terms |= self._content.terms(asked, [c.edits for c in flat])
        terms["editor"] = np.array([candidate.log_probability for candidate in flat])
        if score.stranded:
            terms["stranded"] = np.array(
                [*map(self._content.stranded, asked, (c.edits for c in flat), outputs)]
            )
        totals = others = weighted(terms, score)
        running, fluency = np.arange(len(flat)), np.zeros(len(flat))
        for readers, (lm, size) in enumerate(zip(self._lms, shortlists, strict=False), 1):
            running = best_of_each(running, owners, totals, size)
            read = fluency_terms(lm, [asked[row] for row in running], [outputs[row] for row in running])
            fluency[running] += weighted(read, score)
            totals = others + fluency / readers
        for row in best_of_each(running, owners, totals, count).tolist():
            chosen[owners[row]].append(
                Choice(flat[row].edits, totals[row], terms["style"][row], terms["clauses"][row])
            )
        return chosen

    def style_terms(
        self, problems: Sequence[EditProblem], outputs: Sequence[Sentence], margin: float
    ) -> Terms:
        """The whole must have the target style, and no clause may still be firmly in another."""
        targets = np.array([problem.target for problem in problems])
        rows: dict[Sentence, int] = {}
        wholes = [rows.setdefault(output, len(rows)) for output in outputs]
        parts = [
            (owner, rows.setdefault(output[clause], len(rows)))
            for owner, output in enumerate(outputs)
            for clause in clauses(output, self._marks)
        ]
        log_p = self._style_logits(list(rows)).log_softmax(1).cpu().numpy()
        owners, places = np.array(parts, dtype=int).reshape(-1, 2).T
        shortfall = np.minimum(log_p[places, targets[owners]] + np.log(log_p.shape[1]) + _CLAUSE_SLACK, 0)
        style = log_p[wholes, targets]
        if margin:
            style = style - margin - np.log1p(np.exp(style) * np.expm1(-margin))
        return {"style": style, "clauses": np.bincount(owners, shortfall, len(outputs))}


def fluency_terms(lm: LanguageModel, problems: Sequence[EditProblem], outputs: Sequence[Sentence]) -> Terms:
    """Each output under the target style's language model, against its source under the source style's."""
    known = lm.embedding.num_embeddings
    rows: dict[tuple[Sentence, int], int] = {}
    after = [rows.setdefault((o, p.target), len(rows)) for p, o in zip(problems, outputs, strict=True)]
    before = [rows.setdefault((p.sentence, p.source), len(rows)) for p in problems]
    sentences = [[word if word < known else UNK for word in sentence] for sentence, _ in rows]
    log_p = lm.score(sentences, [style for _, style in rows]).cpu().numpy()
    lengths = np.array([len(sentence) + 1 for sentence in sentences])
    return {
        "fluency": log_p[after] - log_p[before],
        "length": lengths[after] - lengths[before],
        # Past being as likely as the source, word for word, more fluency only buys blander words.
        "awkward": np.minimum((log_p / lengths)[after] - (log_p / lengths)[before], 0),
    }


def weighted(terms: Terms, score: Score) -> np.ndarray:
    return np.sum([getattr(score, name) * values for name, values in terms.items()], axis=0)


def best_of_each(rows: np.ndarray, owners: np.ndarray, scores: np.ndarray, count: int) -> np.ndarray:
    """Of `rows`, each owner's `count` best. The earlier wins a tie."""
    ranked = rows[np.lexsort((-scores[rows], owners[rows]))]
    return ranked[np.arange(len(ranked)) - np.searchsorted(owners[ranked], owners[ranked]) < count]
