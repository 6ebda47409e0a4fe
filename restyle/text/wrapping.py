"""Hard-wrapped lines: which line breaks fall inside a sentence, and how an edit goes around them."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

from restyle.results import MAX_CHARACTERS, Edit
from restyle.text.diffs import smallest_edit
from restyle.text.markup.marks import Marks
from restyle.text.tokens import LINE, Span

T = TypeVar("T")

# With the next line's indent and quote markers. Two spaces or a backslash before it make a hard break.
_BREAK = re.compile(r"(?<=[^\s\\]) ?(?:\r\n?+|\n)[ \t>]*+(?=[^\s:|])")
_UNFINISHED = re.compile(r"""(?:[\w,;%]|\w[*_`)\]}>"'”’]{1,3}) ?\Z""")
_DANGLING = re.compile(r" (?:a|an|the|and|or|but|of|my|your|our|their) ?\Z")
_OPENING = re.compile(r"""[ \t>]*+[*_`(\["'“‘]{0,3}+(\w)""")
_STOP = re.compile(r"""[.!?…:][*_`)\]"'”’]{0,3}(?:\s|</|\Z)""")
_WORD_BEFORE, _WORD_AFTER = re.compile(r" [\w'’,]*+\Z"), re.compile(r"[\w'’,]*+ ")
_LONGEST_WORD = 40
_MOST_LINES = 100


def runs_on(line: str, following: str) -> bool:
    """Whether a line seems to stop in the middle of a sentence that the next goes on with."""
    opening, ending = _OPENING.match(following), line.rstrip("\r\n")[-_LONGEST_WORD:]
    return bool(opening and _UNFINISHED.search(ending) and (opening[1].islower() or _DANGLING.search(ending)))


def wrapped_groups(lines: Iterable[T], text_of: Callable[[T], str]) -> Iterator[list[T]]:
    """Every line, with those that share a sentence with it.

    It takes a capital to start a group and a stop to end one, so a list of informal texts stays apart.
    """
    run: list[T] = []
    size = 0

    def finished() -> Iterator[list[T]]:
        last = max((index for index, line in enumerate(run) if _STOP.search(text_of(line))), default=0)
        yield run[: last + 1]
        yield from ([line] for line in run[last + 1 :])

    for line in lines:
        text = text_of(line)
        has_room = len(run) < _MOST_LINES and size + len(text) <= MAX_CHARACTERS
        if run and not (has_room and runs_on(text_of(run[-1]), text)):
            yield from finished()
            run, size = [], 0
        if run or text != text.lower():
            run.append(line)
            size += len(text) + 1
        else:
            yield [line]
    if run:
        yield from finished()


def paragraph_wraps(text: str, marks: Marks) -> list[Span]:
    """Every line break inside a paragraph."""
    return [
        found.span()
        for found in _BREAK.finditer(text)
        if found.start() not in marks.block_ends
        and not (marks.is_block(found.start() - 1) or marks.is_block(found.end()))
    ]


def sentence_wraps(text: str, marks: Marks) -> list[Span]:
    """Those that seem to be inside a sentence, for a text whose format does not say."""
    if not (wraps := paragraph_wraps(text, marks)):
        return []
    groups = wrapped_groups(LINE.finditer(text), lambda line: line[0])
    starts = {line.end() for group in groups for line, _ in pairwise(group)}
    return [(start, end) for start, end in wraps if not starts.isdisjoint(range(start + 1, end + 1))]


def around_wraps(text: str, wraps: Sequence[int], seams: Sequence[int], edits: Sequence[Edit]) -> list[Edit]:
    """The same change, by edits that spare the spaces at `wraps`, where they have a space to put there."""
    parts: list[Edit] = []
    for index, edit in enumerate(edits):
        start, end, new = edit.start, edit.end, edit.new
        covered = wraps[bisect_left(wraps, start) : bisect_left(wraps, end)]
        if not covered:
            parts.append(edit)
            continue
        if new.count(" ") < len(covered):
            first = max(parts[-1].end if parts else 0, start - _LONGEST_WORD)
            last = edits[index + 1].start if index + 1 < len(edits) else len(text)
            before, after = _WORD_BEFORE.search(text, first, start), _WORD_AFTER.match(text, end, last)
            for found in sorted(filter(None, (before, after)), key=lambda found: len(found[0])):
                if not any(found.start() <= place <= found.end() for place in seams) and not any(
                    found.start() <= place < found.end() for place in wraps
                ):
                    new = found[0] + new if found is before else new + found[0]
                    start, end = min(start, found.start()), max(end, found.end())
                    break
        for left, wrap in zip(range(len(covered), 0, -1), covered, strict=True):
            spaces = [place for place, character in enumerate(new) if character == " "]
            if choices := spaces[: max(len(spaces) - left + 1, 0)]:
                cut = min(choices, key=lambda place: abs(start + place - wrap))
                parts.append(smallest_edit(text, start, wrap, new[:cut], edit.evidence))
                start, new = wrap + 1, new[cut + 1 :]
        parts.append(smallest_edit(text, start, end, new, edit.evidence))
    return [part for part in parts if part.old != part.new]
