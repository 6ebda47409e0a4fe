"""Rewriting with splice: each clause that has the old style gets its best cut."""

import heapq
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from restyle.models.splice.clauses import Letters, clause_spans, letters_of
from restyle.models.splice.files import Clause, Trained, read_trained
from restyle.models.splice.method import Decoding
from restyle.models.splice.phrase_table import PhraseTable
from restyle.models.splice.proposals import Cut
from restyle.models.splice.scoring import OF_STAYING, Scorer, odds_of, weighed
from restyle.models.splice.word_statistics import WordStatistics
from restyle.rewriting.words.adapter import WordAdapter
from restyle.text.words import DEFAULT_STRENGTH, Draft, Request, WordEdit, Words

_TYPICAL = 0.3  # log-odds for its label, of a clause that is taken to show that style
_LEEWAY = 0.5  # with the boldness, the log-odds by which a cut may be worse than the clause as it is
_FORCE = 3.0  # log-odds of boldness, from no strength to full
_CHOICES = 8  # of a clause's cuts, so that a sentence need not say one thing twice


def load(folder: Path, decoding: Decoding, device: torch.device) -> WordAdapter:
    return WordAdapter(SpliceRewriter(read_trained(folder), decoding), by_pauses=True)


class _Choice(NamedTuple):
    odds: float
    cut: Cut
    letters: Letters  # of the clause, once cut


class SpliceRewriter:
    def __init__(self, trained: Trained, decoding: Decoding) -> None:
        self._trained, self._decoding = trained, decoding
        self.scorer, self._best = cache(self._scorer), lru_cache(20_000)(self._best_cuts)

    def style_logits(self, sentences: Sequence[Words]) -> Tensor:
        classifier = self._trained.style_classifier
        return torch.tensor(np.array([*map(classifier.logits, sentences)])).view(
            -1, classifier.weights.shape[1]
        )

    def rewrite(self, requests: Sequence[Request], strength: float) -> list[Draft]:
        boldness = self._decoding.boldness + _FORCE * (strength - DEFAULT_STRENGTH)
        return [self._draft(request, boldness) for request in requests]

    def _draft(self, request: Request, boldness: float) -> Draft:
        words, styles = request.words, (request.source, request.target)
        spans = [span for span in clause_spans(words) if not all(request.locked[span])]
        said = {letters_of(words[span]) for span in spans}
        edits, steps, odds = [], [], []
        for span in spans:
            clause = words[span]
            staying = weighed(self.scorer(*styles).staying(clause), OF_STAYING)
            choices = self._best(clause, request.locked[span], *styles) if staying < boldness else ()
            best = next((choice for choice in choices if choice.letters not in said), None)
            if best is None or best.odds + boldness + _LEEWAY < staying:
                odds.append(staying)
                continue
            odds.append(best.odds)
            said.add(best.letters)
            start, end, new = best.cut
            output, table = best.cut.made_in(clause), self._tables[request.target]
            example = table.example_of(output) or (new and table.example_of(new))
            edits.append(WordEdit(span.start + start, span.start + end, new, (example,) if example else ()))
            steps.append(f"[{' '.join(clause)}] -> [{' '.join(output)}]")
        return Draft(tuple(edits), tuple(steps or ["nothing to turn"]), odds=tuple(odds))

    def _best_cuts(self, words: Words, locked: tuple[bool, ...], source: int, target: int) -> list[_Choice]:
        cuts = self.scorer(source, target).cuts(words, locked).items()
        choices = (_Choice(odds_of(terms), cut, letters_of(cut.made_in(words))) for cut, terms in cuts)
        return heapq.nlargest(_CHOICES, choices)

    def _scorer(self, source: int, target: int) -> Scorer:
        return Scorer(self._statistics, self._trained.style_classifier, self._tables, source, target)

    @cached_property
    def _statistics(self) -> WordStatistics:
        return WordStatistics(
            self._trained.lexicon, list(dict.fromkeys(c.words for c in self._trained.clauses))
        )

    @cached_property
    def _tables(self) -> list[PhraseTable]:
        """A review has clauses of other styles than its own, and of none."""
        classifier, clauses = self._trained.style_classifier, self._trained.clauses

        def is_typical(clause: Clause) -> bool:
            logits = classifier.logits(clause.words)
            return logits[clause.style] - np.delete(logits, clause.style).max() > _TYPICAL

        return [
            PhraseTable([clause for clause in clauses if clause.style == style and is_typical(clause)])
            for style in range(classifier.weights.shape[1])
        ]
