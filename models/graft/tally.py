"""What graft's score asks of the training sentences, without the sentences."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from restyle.artifacts.tensors import read_tensors
from restyle.nn.lexicon import Sentence

_BASE = 1 << 21  # above any word's id, and three of them fit in a key


@dataclass(frozen=True)
class Tally:
    """How often one style has each word, each two, and each two with a joint between."""

    keys: np.ndarray  # sorted
    counts: np.ndarray

    @classmethod
    def of(cls, text: np.ndarray, joints: Collection[int], fewest: int) -> Self:
        """Of runs used `fewest` times or more, since rarer ones can be chained back into their sentences."""
        ones = text.astype(np.int64) + 1
        twos = ones[:-1] * _BASE + ones[1:]
        threes = (twos[:-1] * _BASE + ones[2:])[np.isin(text[1:-1], list(joints))]
        keys, counts = np.unique(np.concatenate([ones, twos, threes]), return_counts=True)
        kept = (counts >= fewest) | (keys < _BASE)
        return cls(keys[kept], counts[kept])

    @classmethod
    def read(cls, path: Path) -> Self:
        arrays = read_tensors(path)
        return cls(arrays["keys"].numpy(), arrays["counts"].numpy())

    def only(self, is_kept: Callable[[Sentence], bool]) -> Self:
        words = (self.keys[:, None] // _BASE ** np.arange(2, -1, -1) % _BASE).tolist()
        kept = np.array([is_kept(tuple(word - 1 for word in run if word)) for run in words], bool)
        return type(self)(self.keys[kept], self.counts[kept])

    def count(self, phrase: Sentence) -> int:
        key = 0
        for word in phrase:
            key = key * _BASE + word + 1
        place = self.keys.searchsorted(key)
        return int(self.counts[place]) if place < len(self.keys) and self.keys[place] == key else 0
