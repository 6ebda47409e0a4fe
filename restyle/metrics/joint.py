"""The joint score's three tests, each decided for one sentence.

The thresholds are constants and not settings: they were fixed on published outputs before any system of
ours was scored, and scores under other thresholds would not be comparable.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Self

from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.scores import WORD_COUNTS
from restyle.text.wording import Wording
from restyle.text.words import Words

CLAUSE_CERTAINTY = 0.995  # a clause that the judge gives to the source's style more surely than this fails
NATS_A_TOKEN = 0.75
NATS_IN_ALL = 2.0
MARKED_RATIO = 1.5
MARKED_Z_SCORE = 2.0

_CLAUSE_SEPARATORS = frozenset({",", "and", "but"})  # part of the measure's definition, in any language


def clauses(wording: Wording) -> list[Wording]:
    return [part for part in wording.clauses(_CLAUSE_SEPARATORS) if any(map(_is_word, part.words))]


def is_styled(accurate: bool, source_style_of_clauses: Iterable[float]) -> bool:
    return accurate and all(probability <= CLAUSE_CERTAINTY for probability in source_style_of_clauses)


def is_fluent(source: tuple[float, int], output: tuple[float, int]) -> bool:
    """From each sentence's surprisal in nats and its number of tokens."""
    (source_nats, source_tokens), (nats, tokens) = source, output
    if not tokens:
        return False
    per_token = nats / tokens - source_nats / max(1, source_tokens)
    return per_token <= NATS_A_TOKEN or nats - source_nats <= NATS_IN_ALL


class StyleWords:
    """Which words tell two styles apart, by how often each style uses them."""

    def __init__(self, counts: Mapping[str, Counter[str]]) -> None:
        self._counts = counts
        self._totals = {style: counter.total() for style, counter in counts.items()}

    @classmethod
    def read(cls, path: Path) -> Self:
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for row in read_table(path, WORD_COUNTS).to_pylist():
            counts[row["style"]][row["word"]] = row["count"]
        return cls(counts)

    def is_marked(self, word: str, one: str, other: str) -> bool:
        """Whether one of the styles uses the word half as often again as the other, and not by chance."""
        here, there = self._counts[one][word], self._counts[other][word]
        rates = sorted([here / self._totals[one], there / self._totals[other]])
        share = self._totals[one] / (self._totals[one] + self._totals[other])
        error = ((here + there) * share * (1 - share)) ** 0.5
        beyond_chance = abs(here - (here + there) * share) > MARKED_Z_SCORE * error
        return beyond_chance and rates[1] >= MARKED_RATIO * rates[0]

    def neutral(self, words: Iterable[str], one: str, other: str) -> set[str]:
        return {word for word in words if not self.is_marked(word, one, other)}


def is_kept(source: Words, output: Words, references: Sequence[Words], neutral: set[str]) -> bool:
    """Half the source remains, and so does every word of it that all the references keep.

    Fewer than two references cannot tell content from chance, so the source's `neutral` words stand in.
    """
    needed = set(source) if len(references) >= 2 else neutral
    needed = {word for word in needed.intersection(*references) if _is_word(word)} - {"a", "an"}
    written = set(output)
    return 2 * sum(word in written for word in source) >= len(source) and needed <= written


def _is_word(token: str) -> bool:
    return any(map(str.isalnum, token))
