"""From a generated sentence to edits of its input."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby, pairwise

from restyle.nn.batching import Ids
from restyle.nn.vocabulary import Vocabulary, is_writable
from restyle.text.words import WordEdit, Words


def align(source: Ids, output: Ids, fixed: Sequence[bool], vocabulary: Vocabulary) -> tuple[WordEdit, ...]:
    """The edits that make the output, but for those of `fixed` words and any word that may not be written."""
    matcher = SequenceMatcher(None, source, output, autojunk=False)
    edits: list[WordEdit] = []
    for kind, start, end, first, last in matcher.get_opcodes():
        if kind != "equal":
            new = tuple(filter(is_writable, vocabulary.decode(output[first:last])))
            edits += _around_fixed(start, end, new, fixed)
    return tuple(edit for edit in edits if edit.new or edit.end > edit.start)


def _around_fixed(start: int, end: int, new: Words, fixed: Sequence[bool]) -> Iterator[WordEdit]:
    """The new words go to the span's first free stretch, and nowhere if it has none."""
    if start == end:
        yield WordEdit(start, end, new)
    for is_fixed, group in groupby(range(start, end), fixed.__getitem__):
        if not is_fixed:
            places = list(group)
            yield WordEdit(places[0], places[-1] + 1, new)
            new = ()


def repeats_itself(source: Words, output: Words) -> bool:
    """Whether a word is doubled, or a pair of words comes again, more often than in the source."""
    before = Counter(pairwise(source))
    return any(
        count > max(before[pair], pair[0] != pair[1]) for pair, count in Counter(pairwise(output)).items()
    )
