"""Words in a link or in emphasis. A rewrite that moves them must take their markup along."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from restyle.results import Edit
from restyle.text.protection import WORD_END, WORD_START
from restyle.text.tokens import Span
from restyle.text.view import View

_WORD = re.compile(r"\w[\w'’]*+")
_SHORTEST, _STEM = 3, 4  # letters


def marked_spans(view: View) -> Iterator[Span]:
    """Of the view's text, if that is one passage. Markup around all of it has nowhere else to go."""
    for start, end in pairwise(view.seams):
        phrase = view.text[start:end]
        if _WORD.search(phrase) and phrase == phrase.strip() and phrase != view.text:
            yield start, end


def place_of(span: Span, source: str, text: str) -> Span | None:
    """Where the rewrite has the same words, in any letter case, if both texts have them only once."""
    pattern = re.compile(f"{WORD_START}{re.escape(source[slice(*span)])}{WORD_END}", re.IGNORECASE)
    old, new = ([found.span() for found in pattern.finditer(each)] for each in (source, text))
    return new[0] if old == [span] and len(new) == 1 else None


def is_reworded_in_place(span: Span, source: str, edits: Sequence[Edit]) -> bool:
    """Whether the words that the edits leave in the span stand for those that it had."""
    start, end = span
    inside = [edit for edit in edits if edit.start < end and start < edit.end]
    lost = [source[max(edit.start, start) : min(edit.end, end)] for edit in inside]
    if _stems(lost) & _stems(edit.new for edit in edits if edit not in inside):
        return False
    keeps_a_word = _count(" ".join(lost)) < _count(source[start:end])
    crossing = (edit for edit in inside if edit.start < start or end < edit.end)
    return keeps_a_word or all(_count(edit.old) == _count(edit.new) for edit in crossing)


def _count(text: str) -> int:
    return len(_WORD.findall(text))


def _stems(texts: Iterable[str]) -> set[str]:
    words = (word.removesuffix("s") for text in texts for word in _WORD.findall(text.casefold()))
    return {word[:_STEM] for word in words if len(word) >= _SHORTEST}
