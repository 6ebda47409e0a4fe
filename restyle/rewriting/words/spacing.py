"""The white space between two tokens of a rewritten sentence."""

from collections.abc import Sequence

from restyle.text.habits import Habits
from restyle.text.languages.neutral import Slot
from restyle.text.tokens import Token, spaced


def gap(text: str, tokens: Sequence[Token], left: Slot, right: Slot, habits: Habits) -> str:
    if left.word in habits.marks or any(habits.language.is_unspaced(slot.word) for slot in (left, right)):
        return _unspaced_gap(text, tokens, left, right)
    after = before = ""
    # A mark keeps its own spacing where that is not the ordinary one: `<b>good</b>`, `good :)`, `good—very`.
    if left.kept and left.place is not None and left.place + 1 < len(tokens):
        after, unusual = _source_gap(text, tokens[left.place], tokens[left.place + 1])
        if right.follows(left) or (unusual and _is_mark(left.word) and not habits.tokenised):
            return after
    if right.kept and right.place:
        before, unusual = _source_gap(text, tokens[right.place - 1], tokens[right.place])
        if unusual and _is_mark(right.word) and not habits.tokenised:
            return before
    if not (habits.tokenised or spaced(left.word, right.word)):
        return ""
    inserted = left.place is None  # then the source's gap stands before the insertion already
    return after or (before if before and not inserted else " ")


def _unspaced_gap(text: str, tokens: Sequence[Token], left: Slot, right: Slot) -> str:
    """None, unless the source had one there, which then parts two phrases."""
    if left.place is None or left.place in (right.place, len(tokens) - 1):
        return ""
    if not (right.follows(left) or spaced(left.word, right.word)):
        return ""
    after = _source_gap(text, tokens[left.place], tokens[left.place + 1])[0]
    if after or not (right.kept and right.place):
        return after
    return _source_gap(text, tokens[right.place - 1], tokens[right.place])[0]


def _source_gap(text: str, left: Token, right: Token) -> tuple[str, bool]:
    space = text[left.end : right.start]
    return space, bool(space) != spaced(left.word, right.word)


def _is_mark(word: str) -> bool:
    return word.startswith(("<", "{", "$")) or not any(map(str.isalnum, word))
