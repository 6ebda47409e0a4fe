"""Rewriting with graft: the editor proposes, the score chooses, and the corpus gives the evidence."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from restyle.artifacts.disk import read_json
from restyle.artifacts.parquet import read_table
from restyle.artifacts.tensors import read_tensors
from restyle.models.graft.beam import propose
from restyle.models.graft.concordance import Concordance
from restyle.models.graft.config import Score
from restyle.models.graft.content import Counts
from restyle.models.graft.edits import EditProblem, Edits, edited, undoing
from restyle.models.graft.files import EXAMPLES, saved_networks
from restyle.models.graft.method import Decoding
from restyle.models.graft.model import Editor
from restyle.models.graft.precedents import Precedents
from restyle.models.graft.scoring import CandidateRewrite, Scorer
from restyle.models.graft.spelling import Spellings
from restyle.models.graft.style_classifier import build_style_classifier
from restyle.models.graft.tally import Tally
from restyle.nn.classifier import AttentionClassifier
from restyle.nn.config import ClassifierConfig, LanguageModelConfig
from restyle.nn.language_model import LanguageModel
from restyle.nn.lexicon import Lexicon, Sentence
from restyle.nn.lexicon_files import read_lexicon
from restyle.rewriting.words.adapter import WordAdapter
from restyle.text.words import DEFAULT_STRENGTH, Draft, Request, WordEdit, Words

_EXAMPLES = 2
_REMEMBERED = 20_000  # sentences
_CLASSIFIER_SHARE = 0.25  # it also finds a style in a topic, so a word's log-odds count for more


class Evidence(NamedTuple):
    concordance: Concordance
    text: Callable[[int], str]  # of a sentence, by its number


class GraftRewriter:
    def __init__(
        self,
        lexicon: Lexicon,
        style_classifier: AttentionClassifier,
        editor: Editor,
        language_models: Sequence[LanguageModel],
        counts: Sequence[Counts],
        evidence: Sequence[Evidence],
        decoding: Decoding,
        precedents: Precedents | None = None,
    ) -> None:
        """An exported model has no sentences, and so no `evidence`."""
        self._lexicon, self._style_classifier, self._editor = lexicon, style_classifier, editor
        self._evidence, self._decoding, self._precedents = evidence, decoding, precedents
        self._scorer = Scorer(lexicon, self._logits, language_models, counts)
        self._spellings = Spellings(lexicon, decoding.spelling) if decoding.spelling else None
        self._encode = (self._spellings or lexicon).encode
        self._known: dict[Sentence, list[float]] = {}

    def style_logits(self, sentences: Sequence[Words]) -> Tensor:
        return self._logits([self._encode(words) for words in sentences])

    def _logits(self, sentences: Sequence[Sentence]) -> Tensor:
        """Remembered, since one sentence is asked about as a source, as a candidate and as an output."""
        if len(self._known) > _REMEMBERED:
            self._known.clear()
        if new := [sentence for sentence in dict.fromkeys(sentences) if sentence not in self._known]:
            self._known.update(zip(new, self._style_classifier.logits(new).tolist(), strict=True))
        return torch.tensor([self._known[sentence] for sentence in sentences])

    def rewrite(self, requests: Sequence[Request], strength: float) -> list[Draft]:
        decoding, drafts = self._decoding, [Draft(steps=("nothing to turn",))] * len(requests)
        every = [EditProblem(self._encode(r.words), r.source, r.target, r.locked) for r in requests]
        force = 4 ** (2 * (strength - DEFAULT_STRENGTH))
        least = decoding.least_lean / force
        open_ones = {
            row: every[row] for row, log_odds in enumerate(self._style_strengths(every)) if log_odds >= least
        }
        problems = list(open_ones.values())
        candidates = propose(self._editor, problems, decoding.beam, decoding.candidates)
        if self._precedents:
            candidates = [*map(self._precedents.without_guesses, (p.sentence for p in problems), candidates)]
        for row, own in zip(open_ones, candidates, strict=True):
            if spellings := self._spellings:
                words = requests[row].words
                own[:] = [c for c in own if not any(spellings.misspells(words, edit) for edit in c.edits)]
            own.append(CandidateRewrite((), -decoding.boldness))
        score = forced(decoding.score, force)
        n_best = min(decoding.offers, *decoding.shortlists[-1:] or [1])
        choices = self._scorer.choose(problems, candidates, score, decoding.shortlists, n_best)
        for (row, problem), best in zip(open_ones.items(), choices, strict=True):
            better_than_none = takewhile(bool, (choice.edits for choice in best))
            if offers := [self._draft(requests[row], problem, edits) for edits in better_than_none]:
                drafts[row] = replace(offers[0], others=tuple(offers[1:]))
        return drafts

    def _style_strengths(self, problems: Sequence[EditProblem]) -> Iterator[float]:
        """How much each sentence has to turn: its most styled free word, and the classifier's logits."""
        logits = self._logits([problem.sentence for problem in problems]).tolist()
        for (sentence, source, target, locked), own in zip(problems, logits, strict=True):
            log_odds = self._lexicon.style_log_odds(source, target)
            free = (log_odds[word] for word, fixed in zip(sentence, locked, strict=True) if not fixed)
            most = max(free, default=0.0)
            # No more than the word's: the classifier can be sure of a sentence with no styled word.
            yield most + min(_CLASSIFIER_SHARE * (own[source] - own[target]), most)

    def _draft(self, request: Request, problem: EditProblem, edits: Edits) -> Draft:
        output = edited(problem.sentence, edits)
        word_edits, steps = [], []
        for edit, placed in zip(edits, undoing(problem.sentence, edits), strict=True):
            new = self._lexicon.vocabulary.decode(edit.new)
            examples: tuple[str, ...] = ()
            if self._evidence:
                concordance, text = self._evidence[problem.target]
                examples = tuple(map(text, concordance.examples(output, placed.start, placed.end, _EXAMPLES)))
            word_edits.append(WordEdit(edit.start, edit.end, new, examples))
            steps.append(f"[{' '.join(request.words[edit.start : edit.end])}] -> [{' '.join(new)}]")
        return Draft(tuple(word_edits), tuple(steps))


def forced(score: Score, force: float) -> Score:
    """Scale the terms for style against all the others."""
    return score.model_copy(update={name: force * getattr(score, name) for name in ("style", "clauses")})


TALLY = "tally-{}.safetensors"  # in an export, instead of a style's sentences


def load(folder: Path, decoding: Decoding, device: torch.device) -> WordAdapter:
    return WordAdapter(load_editor(folder, decoding, device))


def load_editor(folder: Path, decoding: Decoding, device: torch.device) -> GraftRewriter:
    sizes, lexicon = read_json(folder / "graft.json"), read_lexicon(folder)
    words, styles = sizes["corpus_words"], lexicon.weights.shape[1]
    style_classifier = build_style_classifier(ClassifierConfig(**sizes["critic"]), lexicon, words)
    editor = Editor(lexicon, words, list(map(tuple, sizes["phrases"])), sizes["embedding"], sizes["hidden"])
    language_models = [
        LanguageModel(LanguageModelConfig(**sizes[name]), words, styles, backward=name == "backward")
        for name in ("forward", "backward")
    ]
    networks = saved_networks(style_classifier, editor, *language_models)
    networks.load_state_dict(read_tensors(folder / "networks.safetensors"))
    networks.to(device).eval()
    precedents = Precedents(sizes["replacements"], lexicon) if "replacements" in sizes else None
    if (folder / TALLY.format(0)).exists():
        tallies = [read_tally(folder, style) for style in range(styles)]
        return GraftRewriter(
            lexicon, style_classifier, editor, language_models, tallies, [], decoding, precedents
        )
    evidence = [_evidence(folder, style) for style in range(styles)]
    concordances = [own.concordance for own in evidence]
    return GraftRewriter(
        lexicon, style_classifier, editor, language_models, concordances, evidence, decoding, precedents
    )


def read_tally(folder: Path, style: int) -> Tally:
    arrays = read_tensors(folder / TALLY.format(style))
    return Tally(arrays["keys"].numpy(), arrays["counts"].numpy())


def _evidence(folder: Path, style: int) -> Evidence:
    arrays = read_tensors(folder / f"examples-{style}.safetensors")
    texts = read_table(folder / f"examples-{style}.parquet", EXAMPLES)["text"]
    concordance = Concordance(arrays["text"].numpy(), arrays["order"].numpy())
    return Evidence(concordance, lambda number: texts[number].as_py())
