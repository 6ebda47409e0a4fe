"""Edits of what a reader sees, as edits of the source, around its markup."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from restyle.results import Edit, edited
from restyle.text.diffs import smallest_edit
from restyle.text.view import View, has_line_break
from restyle.text.wrapping import around_wraps

_WORD = re.compile(r"\w[\w'’-]*+|\S")
_MAY_BE_ESCAPED = re.compile(r"""[^\0-\x7f]|[&<>'"]""")


def in_source(view: View, edits: Sequence[Edit]) -> list[Edit]:
    if view.is_plain:
        return list(edits)
    placed: list[Edit] = []
    edits = around_wraps(view.text, view.wraps, view.seams, [_clear_of_seams(view, edit) for edit in edits])
    parts = (part for edit in edits for part in _between_seams(view, edit))
    for part in (piece for each in parts for piece in _around_escapes(view, each)):
        start, end = view.starts[part.start], view.ends[part.end]
        if part.start == part.end:  # it goes outside the markup of the word that it stands beside
            start = end = start if part.new[:1].isspace() else end
        if part.old != part.new:
            placed.append(Edit(start, end, view.source[start:end], part.new, part.evidence))
    return placed


def keeps_structure(view: View, edits: Sequence[Edit], start: int, end: int) -> bool:
    """Whether `view.text[start:end]` has the same markup and lines after the edits."""
    if view.is_plain or not edits:
        return True
    placed, (first, last) = in_source(view, edits), view.around(start, end)
    if not fit(view, placed) or (view.wraps and any(has_line_break(edit.old) for edit in placed)):
        return False
    before = view if (first, last) == (0, len(view.source)) else View.of(view.source[first:last])
    return View.of(edited(view.source, placed, first, last)).structure == before.structure


def fit(view: View, placed: Sequence[Edit]) -> bool:
    """Whether edits of the source are clear of each other, and leave no inline markup empty."""
    deleted = (
        view.shown(edit.start, edit.end) for edit in placed if edit.old.strip() and not edit.new.strip()
    )
    return all(left.end <= right.start for left, right in pairwise(placed)) and not any(
        _is_seam(view, start) and _is_seam(view, end) for start, end in deleted
    )


def _is_seam(view: View, place: int) -> bool:
    return bisect_left(view.seams, place) < bisect_right(view.seams, place)


def _seams_within(view: View, edit: Edit) -> Sequence[int]:
    return view.seams[bisect_right(view.seams, edit.start) : bisect_left(view.seams, edit.end)]


def _clear_of_seams(view: View, edit: Edit) -> Edit:
    """A deleted word takes the space on its other side, if markup stands between it and this one."""
    step = -1 if edit.old.endswith(" ") else 1
    if edit.new or not _seams_within(view, edit) or edit.start + step < 0:
        return edit
    start, end = edit.start + step, edit.end + step
    moved = replace(edit, start=start, end=end, old=view.text[start:end])
    is_alike = (
        moved.old != edit.old
        and moved.old.strip(" ") == edit.old.strip(" ")
        and len(moved.old) == len(edit.old)
    )
    return moved if is_alike and not _seams_within(view, moved) else edit


def _between_seams(view: View, edit: Edit) -> Iterator[Edit]:
    """Its new words are lined up with the old ones from the right, where a phrase has its head."""
    text, words = view.text, [word.span() for word in _WORD.finditer(edit.new)] or [(0, 0)]
    start, cut = edit.start, 0
    for seam in _seams_within(view, edit):
        after = len(_WORD.findall(text, seam, edit.end))
        is_in_word = text[seam - 1].isalnum() and text[seam].isalnum()
        if text[seam - 1].isspace() or (is_in_word and not _is_seam(view, start)):  # it opens
            following = words[max(len(words) - after, 0)][0] if after else len(edit.new)
        else:
            following = words[max(len(words) - 1 - after + is_in_word, 0)][1]
        yield smallest_edit(text, start, seam, edit.new[cut : (cut := max(cut, following))], edit.evidence)
        start = seam
    yield smallest_edit(text, start, edit.end, edit.new[cut:], edit.evidence)


def _around_escapes(view: View, edit: Edit) -> Iterator[Edit]:
    """A character that the new words have too is spared, and so keeps a spelling such as `&nbsp;`."""
    start, cut = edit.start, 0
    if view.source[view.starts[edit.start] : view.ends[edit.end]] != edit.old:
        last = {character: place for place, character in enumerate(edit.new)}
        for found in _MAY_BE_ESCAPED.finditer(view.text, edit.start, edit.end):
            if last.get(found[0], -1) >= cut:
                kept = edit.new.index(found[0], cut)
                yield smallest_edit(view.text, start, found.start(), edit.new[cut:kept], edit.evidence)
                start, cut = found.end(), kept + 1
    yield smallest_edit(view.text, start, edit.end, edit.new[cut:], edit.evidence)
