"""Which training sentences are worth rewriting. New rows displace some, but bring in no old one."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate

from restyle.artifacts.schemas.pairs import Pair
from restyle.nn.corpus import Corpus
from restyle.text.fingerprints import fingerprint, marks_in

_LENGTHS = range(3, 33)  # words; other sentences teach less for their cost, so they come last
_FIRST_ROWS = 20_000
_MIN_LOG_ODDS = 1.5  # of a word that marks a style


def sources_of(
    corpus: Corpus, count: int, done: Iterable[Pair], words: float = math.inf
) -> dict[tuple[str, str], list[str]]:
    """At most `count` and so many `words`, shared among the directions, and none that `done` has."""
    paired = marks_in(text for pair in done for text in pair[:2])
    train, styles = corpus.train, range(len(corpus.styles))
    rows = [[row for row, label in enumerate(train.styles) if label == style] for style in styles]
    directions = [(s, t) for s in styles for t in styles if s != t and t not in corpus.unwanted]
    eligible = {}
    for style, target in directions:
        markers = _style_words(corpus, rows[style], rows[target])
        fitting = (row for row in rows[style] if not markers or not markers.isdisjoint(train.words[row]))
        row_of = {key: row for row in fitting if (key := fingerprint(train.texts[row])) not in paired}
        order = sorted((len(train.words[row]) not in _LENGTHS, key, row) for key, row in row_of.items())
        eligible[corpus.styles[style], corpus.styles[target]] = [row for *_, row in order[:count]]
    chosen: dict[tuple[str, str], list[str]] = {names: [] for names in eligible}
    # The smallest first, which leaves to the others what it cannot use.
    for served, names in enumerate(sorted(eligible, key=lambda direction: len(eligible[direction]))):
        first = eligible[names][: count // (len(eligible) - served)]
        totals = [0, *accumulate(len(train.words[row]) for row in first)]
        affordable = bisect_right(totals, words / (len(eligible) - served)) - 1
        chosen[names] = [train.texts[row] for row in first[:affordable]]
        count, words = count - affordable, words - totals[affordable]
    return chosen


def _style_words(corpus: Corpus, rows: Sequence[int], others: Sequence[int]) -> set[str]:
    """The words that mark the style of `rows`. A teacher would only copy a sentence that has none.

    They are counted in the first rows, which stay the same as the corpus grows. A smaller corpus cannot
    spare any sentence, and gets none.
    """
    if min(len(rows), len(others)) < _FIRST_ROWS:
        return set()
    here, there = (
        Counter(word for row in group[:_FIRST_ROWS] for word in corpus.train.words[row])
        for group in (rows, others)
    )
    return {word for word, uses in here.items() if math.log((uses + 2) / (there[word] + 2)) >= _MIN_LOG_ODDS}
