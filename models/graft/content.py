"""The terms of the score that look at the edits themselves. They need no network."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Protocol

import numpy as np

from restyle.models.graft.edits import EditProblem, Edits, undoing
from restyle.nn.lexicon import COMMON, STYLED, Lexicon, Sentence
from restyle.nn.vocabulary import UNK

_SWAP_TERMS = ("removed", "rare_removed", "added", "unlike", "marks", "gain", "inserted", "deleted")
_RARE = COMMON + 2.5
_NEUTRAL = 0.65
_BOUND = 0.35  # the share of its uses that a word spends beside another, from which it belongs to that one


class Counts(Protocol):
    """Of one style's training sentences."""

    def count(self, phrase: Sentence) -> int:
        """Asked only of a word, of two, and of two with one of `joints` between."""


def joints(lexicon: Lexicon) -> set[int]:
    return set(lexicon.encode([",", "and"])) - {UNK}


class Content:
    def __init__(self, lexicon: Lexicon, counts: Sequence[Counts]) -> None:
        self._lexicon, self._surprisal = lexicon, lexicon.surprisal.tolist()
        self._counts, self._joints = counts, joints(lexicon)
        self._swap_terms = lru_cache(100_000)(self._weigh_swap)
        self._neutrality = lru_cache(None)(self._neutrality_of_words)

    def terms(self, problems: Sequence[EditProblem], rewrites: Sequence[Edits]) -> dict[str, np.ndarray]:
        owners, rows = [], []
        for owner, ((sentence, source, target, _), edits) in enumerate(zip(problems, rewrites, strict=True)):
            owners += [owner] * len(edits)
            rows += [self._swap_terms(sentence[start:end], new, source, target) for start, end, new in edits]
        columns = np.array(rows).reshape(-1, len(_SWAP_TERMS)).T
        return {
            name: np.bincount(np.array(owners, int), column, len(rewrites))
            for name, column in zip(_SWAP_TERMS, columns, strict=True)
        }

    def stranded(self, problem: EditProblem, edits: Edits, output: Sentence) -> float:
        """Styled words left beside a new one, as in "good watery", unless real sentences say the same."""
        neutrality, total = self._neutrality(problem.source, problem.target), 0.0
        for start, end, old in undoing(problem.sentence, edits):
            if not old or start == end:
                continue
            for edge, step in ((start, -1), (end - 1, 1)):
                place = edge + step
                if 0 <= place < len(output) and output[place] in self._joints:
                    place += step
                if not 0 <= place < len(output):
                    continue
                word, phrase = output[place], output[min(edge, place) : max(edge, place) + 1]
                is_styled = neutrality[word] < _NEUTRAL and self._surprisal[word] > _RARE
                if is_styled and not self._counts[problem.target].count(phrase):
                    total -= min(2 * (1 - neutrality[word]), 1)
        return total

    def _neutrality_of_words(self, style: int, other: int) -> list[float]:
        """For each word, near 1 if it does not favour `style` and near 0 if it plainly does."""
        return (0.5 - 0.5 * np.tanh(self._lexicon.style_log_odds(style, other) - STYLED)).tolist()

    def _neutrality_together(self, phrase: Sentence, style: int, other: int) -> dict[int, float]:
        """A word that belongs to a styled neighbour may go with it, as "do" does with "n't"."""
        alone, counts = self._neutrality(style, other), self._counts[style]
        neutrality = {word: alone[word] for word in phrase}
        for pair in pairwise(phrase):
            styled, plain = sorted(pair, key=alone.__getitem__)
            share = counts.count(pair) / (counts.count((plain,)) + 10)
            neutrality[plain] -= min(share / _BOUND, 1) ** 2 * max(neutrality[plain] - alone[styled], 0)
        return neutrality

    def _weigh_swap(self, old: Sentence, new: Sentence, source: int, target: int) -> tuple[float, ...]:
        """A word costs most to remove or to add when it is rare and carries no style."""
        log_odds, vectors = self._lexicon.style_log_odds(source, target), self._lexicon.vectors.numpy()
        old_words, new_words = [w for w in old if w not in new], [w for w in new if w not in old]
        removed = rare_removed = unlike = 0.0
        neutrality = self._neutrality_together(old, source, target)
        for word in old_words:
            neutral, rarity = neutrality[word], max(self._surprisal[word] - COMMON, 0)
            likeness = max([0, *(vectors[word] @ vectors[other] for other in new_words)])
            removed += neutral
            rare_removed += neutral * rarity
            unlike += (1 - likeness) * rarity
        added = sum(
            self._neutrality(target, source)[word] * (self._surprisal[word] - COMMON / 2)
            for word in new_words
        )
        marks = sum(not self._lexicon.vocabulary.words[word][-1].isalnum() for word in old_words + new_words)
        gain = sum(min(max(-log_odds[word], -3), 3) for word in new_words)
        return -removed, -rare_removed, -added, -unlike, -marks, gain, -(not old), -(not new)
