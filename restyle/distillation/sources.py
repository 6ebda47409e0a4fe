"""Which training sentences are worth rewriting. New rows displace some, but bring in no old one."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate

from restyle.artifacts.schemas.pairs import Pair
from restyle.nn.corpus import Corpus
from restyle.text.fingerprints import fingerprint, marks_in

_LENGTHS = range(3, 33)  # words; a longer sentence costs more than it teaches
_FIRST_ROWS = 20_000
_TELLING = 1.5  # log-odds


def sources_of(
    corpus: Corpus, count: int, done: Iterable[Pair], words: float = math.inf
) -> dict[tuple[str, str], list[str]]:
    """At most `count` and so many `words`, shared among the directions, and none that `done` has."""
    paired = marks_in(text for pair in done for text in pair[:2])
    train, styles = corpus.train, range(len(corpus.styles))
    rows = [[row for row, own in enumerate(train.styles) if own == style] for style in styles]
    directions = [(s, t) for s in styles for t in styles if s != t and t not in corpus.unwanted]
    offered = {}
    for style, target in directions:
        telling = _telling_words(corpus, rows[style], rows[target])
        fitting = (
            row
            for row in rows[style]
            if len(train.words[row]) in _LENGTHS and (not telling or not telling.isdisjoint(train.words[row]))
        )
        marks = {mark: row for row in fitting if (mark := fingerprint(train.texts[row])) not in paired}
        offered[corpus.styles[style], corpus.styles[target]] = [marks[mark] for mark in sorted(marks)[:count]]
    chosen: dict[tuple[str, str], list[str]] = {names: [] for names in offered}
    # The smallest first, which leaves to the others what it cannot use.
    for served, names in enumerate(sorted(offered, key=lambda own: len(offered[own]))):
        first = offered[names][: count // (len(offered) - served)]
        totals = [0, *accumulate(len(train.words[row]) for row in first)]
        affordable = bisect_right(totals, words / (len(offered) - served)) - 1
        chosen[names] = [train.texts[row] for row in first[:affordable]]
        count, words = count - affordable, words - totals[affordable]
    return chosen


def _telling_words(corpus: Corpus, rows: Sequence[int], others: Sequence[int]) -> set[str]:
    """A large corpus can spare the sentences that have none, which a teacher would only copy.

    They are counted in its first rows, which stay the same as it grows. A smaller corpus has none.
    """
    if min(len(rows), len(others)) < _FIRST_ROWS:
        return set()
    here, there = (
        Counter(word for row in own[:_FIRST_ROWS] for word in corpus.train.words[row])
        for own in (rows, others)
    )
    return {word for word, uses in here.items() if math.log((uses + 2) / (there[word] + 2)) >= _TELLING}
