"""Whether a rewrite's new words suit its topic, as "bland" suits a salad and "rude" does not."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean


class TopicFit:
    """Judges by which words meet in real sentences of the target style."""

    def __init__(self, sentences: Sequence[Iterable[str]]) -> None:
        self._count = len(sentences)
        self._rows: dict[str, set[int]] = defaultdict(set)
        for row, words in enumerate(sentences):
            for word in words:
                self._rows[word].add(row)

    def of(self, source: Iterable[str], output: Iterable[str], topic: Iterable[str]) -> float | None:
        """The mean over each new word and each word of the topic, in bits. None if either is lacking."""
        new, about = ([*filter(str.isalpha, words)] for words in (set(output).difference(source), topic))
        pairs = [self._association(one, other) for one in new for other in about]
        return fmean(pairs) if pairs else None

    def _association(self, one: str, other: str) -> float:
        """Pointwise mutual information. One is added to both counts, so that rare words score near 0."""
        ones, others = self._rows[one], self._rows[other]
        return math.log2((len(ones & others) + 1) / (len(ones) * len(others) / self._count + 1))
