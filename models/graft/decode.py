"""Rewriting with graft: the editor proposes, the score reranks, and the corpus gives the evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

import pyarrow as pa
import torch
from torch import Tensor

from restyle.artifacts.disk import read_json
from restyle.artifacts.parquet import read_table
from restyle.artifacts.tensors import read_tensors
from restyle.models.graft import files
from restyle.models.graft.beam import propose
from restyle.models.graft.concordance import Concordance
from restyle.models.graft.content import Counts
from restyle.models.graft.edits import EditProblem, Edits, edited, undoing
from restyle.models.graft.method import Decoding
from restyle.models.graft.model import Editor, build_style_classifier
from restyle.models.graft.precedents import Precedents
from restyle.models.graft.scoring import CandidateRewrite, Scorer
from restyle.models.graft.spelling import Spellings
from restyle.models.graft.tally import Tally
from restyle.nn.config import ClassifierConfig, LanguageModelConfig
from restyle.nn.language_model import LanguageModel
from restyle.nn.lexicon import Sentence
from restyle.nn.lexicon_files import read_lexicon
from restyle.rewriting.words.adapter import WordAdapter
from restyle.text.words import DEFAULT_STRENGTH, Draft, Request, WordEdit, Words

_EXAMPLES = 2
_CACHE_SIZE = 20_000  # sentences
_CLASSIFIER_SHARE = 0.25  # it also finds a style in a topic, so a word's log-odds count for more


def load(folder: Path, decoding: Decoding, device: torch.device) -> WordAdapter:
    return WordAdapter(GraftRewriter(folder, decoding, device))


class GraftRewriter:
    def __init__(self, folder: Path, decoding: Decoding, device: torch.device) -> None:
        stored, lexicon = read_json(folder / files.DESCRIPTION), read_lexicon(folder)
        self._lexicon, self._decoding = lexicon, decoding
        words, styles = stored["corpus_words"], lexicon.weights.shape[1]
        self._classifier = build_style_classifier(ClassifierConfig(**stored["critic"]), lexicon, words)
        phrases = list(map(tuple, stored["phrases"]))
        self._editor = Editor(lexicon, words, phrases, stored["embedding"], stored["hidden"])
        language_models = [
            LanguageModel(LanguageModelConfig(**stored[name]), words, styles, backward=name == "backward")
            for name in ("forward", "backward")
        ]
        networks = files.saved_networks(self._classifier, self._editor, *language_models)
        networks.load_state_dict(read_tensors(folder / files.NETWORKS))
        networks.to(device).eval()

        is_export = (folder / files.TALLY.format(0)).exists()  # which has no sentences to give as evidence
        self._evidence = [] if is_export else [_read_evidence(folder, style) for style in range(styles)]
        counts: Sequence[Counts] = [concordance for concordance, _ in self._evidence]
        if is_export:
            counts = [Tally.read(folder / files.TALLY.format(style)) for style in range(styles)]
        self._scorer = Scorer(lexicon, self._logits, language_models, counts)
        self._precedents = Precedents(stored["replacements"], lexicon) if "replacements" in stored else None
        self._spellings = Spellings(lexicon, decoding.spelling) if decoding.spelling else None
        self._encode = (self._spellings or lexicon).encode
        self._cached_logits: dict[Sentence, list[float]] = {}

    def style_logits(self, sentences: Sequence[Words]) -> Tensor:
        return self._logits([self._encode(words) for words in sentences])

    def _logits(self, sentences: Sequence[Sentence]) -> Tensor:
        """Cached, since one sentence is asked about as a source, as a candidate and as an output."""
        if len(self._cached_logits) > _CACHE_SIZE:
            self._cached_logits.clear()
        if new := [sentence for sentence in dict.fromkeys(sentences) if sentence not in self._cached_logits]:
            self._cached_logits.update(zip(new, self._classifier.logits(new).tolist(), strict=True))
        return torch.tensor([self._cached_logits[sentence] for sentence in sentences])

    def rewrite(self, requests: Sequence[Request], strength: float) -> list[Draft]:
        decoding, drafts = self._decoding, [Draft(steps=("nothing to turn",))] * len(requests)
        all_problems = [EditProblem(self._encode(r.words), r.source, r.target, r.locked) for r in requests]
        factor = 4 ** (2 * (strength - DEFAULT_STRENGTH))
        least = decoding.least_lean / factor
        styled = {
            row: all_problems[row]
            for row, log_odds in enumerate(self._source_log_odds(all_problems))
            if log_odds >= least
        }
        problems = list(styled.values())
        candidates = propose(self._editor, problems, decoding.beam, decoding.candidates)
        if self._precedents:
            candidates = [*map(self._precedents.without_guesses, (p.sentence for p in problems), candidates)]
        for row, beam in zip(styled, candidates, strict=True):
            if spellings := self._spellings:
                words = requests[row].words
                beam[:] = [c for c in beam if not any(spellings.misspells(words, edit) for edit in c.edits)]
            beam.append(CandidateRewrite((), -decoding.boldness))
        scaled = {name: factor * getattr(decoding.score, name) for name in ("style", "clauses")}
        score = decoding.score.model_copy(update=scaled)
        n_best = min(decoding.offers, *decoding.shortlists[-1:] or [1])
        choices = self._scorer.choose(problems, candidates, score, decoding.shortlists, n_best)
        for (row, problem), best in zip(styled.items(), choices, strict=True):
            better_than_none = takewhile(bool, (choice.edits for choice in best))
            if ranked := [self._draft(requests[row], problem, edits) for edits in better_than_none]:
                drafts[row] = replace(ranked[0], others=tuple(ranked[1:]))
        return drafts

    def _source_log_odds(self, problems: Sequence[EditProblem]) -> Iterator[float]:
        """How much each sentence has to turn: its most styled free word, and the classifier's logits."""
        all_logits = self._logits([problem.sentence for problem in problems]).tolist()
        for (sentence, source, target, locked), logits in zip(problems, all_logits, strict=True):
            log_odds = self._lexicon.style_log_odds(source, target)
            free = (log_odds[word] for word, fixed in zip(sentence, locked, strict=True) if not fixed)
            most = max(free, default=0.0)
            # No more than the word's: the classifier can be sure of a sentence with no styled word.
            yield most + min(_CLASSIFIER_SHARE * (logits[source] - logits[target]), most)

    def _draft(self, request: Request, problem: EditProblem, edits: Edits) -> Draft:
        output = edited(problem.sentence, edits)
        word_edits, steps = [], []
        for edit, placed in zip(edits, undoing(problem.sentence, edits), strict=True):
            new = self._lexicon.vocabulary.decode(edit.new)
            examples: tuple[str, ...] = ()
            if self._evidence:
                concordance, texts = self._evidence[problem.target]
                numbers = concordance.examples(output, placed.start, placed.end, _EXAMPLES)
                examples = tuple(texts[number].as_py() for number in numbers)
            word_edits.append(WordEdit(edit.start, edit.end, new, examples))
            steps.append(f"[{' '.join(request.words[edit.start : edit.end])}] -> [{' '.join(new)}]")
        return Draft(tuple(word_edits), tuple(steps))


def _read_evidence(folder: Path, style: int) -> tuple[Concordance, pa.ChunkedArray]:
    """A style's sentences, indexed and as text."""
    arrays = read_tensors(folder / files.CONCORDANCE.format(style))
    texts = read_table(folder / files.TEXTS.format(style), files.EXAMPLES)["text"]
    return Concordance(arrays["text"].numpy(), arrays["order"].numpy()), texts
