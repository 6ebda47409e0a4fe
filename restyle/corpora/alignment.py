"""Pairs of paragraphs as pairs of sentences, since a model is shown one sentence at a time."""

from collections.abc import Iterable, Iterator, Sequence

from restyle.artifacts.schemas.pairs import MOST_WORDS, Pair
from restyle.corpora.dataset import Origin
from restyle.text.fingerprints import folded
from restyle.text.languages.neutral import Language
from restyle.text.sentences import split_sentences
from restyle.text.words import MAX_WORDS

# How many sentences of each side may go together (Gale and Church 1993). With a 0, the other has no match.
_BEADS = ((1, 1), (1, 2), (2, 1), (1, 3), (3, 1), (1, 0), (0, 1))
_CHANCE_OVERLAP = 0.12  # of unrelated sentences' trigrams
_BAND = 10  # sentences off the diagonal, which keeps the time linear


def sentence_pairs(pairs: Iterable[Pair], language: Language, origin: Origin) -> list[Pair]:
    """The pairs that a system can learn from, with a warning for each kind that it cannot."""

    def length(pair: Pair) -> int:
        return max(len(language.words(pair.source)), len(language.words(pair.output)))

    # A pair is there in both directions, and counts once.
    kept: list[Pair] = []
    unchanged, unfit = set(), set()
    for pair in pairs:
        if pair.source == pair.output:
            unchanged.add(pair.source)
        elif length(pair) <= MAX_WORDS:
            kept.append(pair)
        elif parts := [part for part in _aligned(pair, language) if length(part) <= MOST_WORDS]:
            kept += (part for part in parts if part.source != part.output)
        else:
            unfit.add(frozenset(pair[:2]))
    if unchanged:
        origin.warnings.append(f"{len(unchanged):,} pairs have the same text on both sides, and are left out")
    if unfit:
        origin.warnings.append(
            f"{len(unfit):,} long pairs are left out: their sides have no sentences of at most "
            f"{MOST_WORDS} tokens that match"
        )
    return kept


def _aligned(pair: Pair, language: Language) -> Iterator[Pair]:
    if pair.source > pair.output:  # so that both directions are cut at the same places
        yield from (part.turned_round() for part in _aligned(pair.turned_round(), language))
        return
    before, after = (split_sentences(text, language) for text in pair[:2])
    if len(before) == len(after) == 1:
        yield pair
        return
    old, new = (
        [_trigrams(text[start:end]) for start, end in spans]
        for text, spans in ((pair.source, before), (pair.output, after))
    )
    for (i, j), (next_i, next_j) in _beads(old, new):
        source = pair.source[before[i][0] : before[next_i - 1][1]]
        yield pair._replace(source=source, output=pair.output[after[j][0] : after[next_j - 1][1]])


def _beads(old: Sequence[set[str]], new: Sequence[set[str]]) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    """Where each matching run of sentences starts and ends, on the path with the most overlap."""
    best = {(0, 0): (0.0, (0, 0))}  # a place's score, and the place before it
    slope = len(new) / len(old)
    for i in range(len(old) + 1):
        for j in range(max(int((i - 1) * slope) - _BAND, 0), min(int(i * slope) + _BAND, len(new)) + 1):
            ways = [
                (best[i - a, j - b][0] + _overlap(old[i - a : i], new[j - b : j]), (i - a, j - b))
                for a, b in _BEADS
                if (i - a, j - b) in best
            ]
            if ways:
                best[i, j] = max(ways)
    found, end = [], (len(old), len(new))
    while end != (0, 0):
        start = best[end][1]
        if start[0] < end[0] and start[1] < end[1]:
            found.append((start, end))
        end = start
    return found[::-1]


def _overlap(old: Sequence[set[str]], new: Sequence[set[str]]) -> float:
    """Dice's coefficient, less what chance gives."""
    if not (old and new):
        return 0.0
    before, after = set().union(*old), set().union(*new)
    return 2 * len(before & after) / (len(before) + len(after)) - _CHANCE_OVERLAP


def _trigrams(sentence: str) -> set[str]:
    text = f"  {folded(sentence)} "
    return {text[start : start + 3] for start in range(len(text) - 2)}
