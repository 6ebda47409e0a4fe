"""Putting a method's word edits back onto the raw text."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from restyle.results import Edit
from restyle.rewriting.words.casing import spellings
from restyle.rewriting.words.seams import mend
from restyle.rewriting.words.spacing import gap
from restyle.text.diffs import smallest_edit
from restyle.text.habits import Habits
from restyle.text.languages.neutral import Slot
from restyle.text.tokens import Token
from restyle.text.words import WordEdit, has_word

_OPENERS = ("``", "(", "-", "*", "•", ">", "#")


def render(text: str, tokens: Sequence[Token], edits: Sequence[WordEdit], habits: Habits) -> list[Edit]:
    """One sentence's sanitized edits as edits of `text`, or none if they would leave no word of it."""
    slots = mend(_behind_openers(_slots(tokens, edits)), [token.word for token in tokens], habits.language)
    if not has_word([slot.word for slot in slots]):
        return []
    evidence = {edit.start: edit.evidence for edit in edits}
    changes = []
    for start, end, new, places in _stretches(text, tokens, slots, habits):
        if new != text[start:end]:
            reasons = dict.fromkeys(reason for place in places for reason in evidence.get(place, ()))
            changes.append(smallest_edit(text, start, end, new, tuple(reasons)))
    return changes


def _slots(tokens: Sequence[Token], edits: Sequence[WordEdit]) -> list[Slot]:
    slots = [Slot(token.word, place, kept=True, locked=token.locked) for place, token in enumerate(tokens)]
    for edit in reversed(edits):
        # Lined up from the right, where a phrase has its head: `were RUDE` becomes `are FRIENDLY`.
        slots[edit.start : edit.end] = [
            Slot(word, max(place, edit.start) if edit.start < edit.end else None)
            for place, word in enumerate(edit.new, edit.end - len(edit.new))
        ]
    return slots


def _behind_openers(slots: list[Slot]) -> list[Slot]:
    """Move what is inserted at the very start behind a bullet, an opening quote or a tag."""
    inserted = list(takewhile(lambda slot: slot.place is None, slots))
    rest = slots[len(inserted) :]
    openers = list(takewhile(lambda slot: slot.word in _OPENERS or slot.word.startswith("<"), rest))
    if inserted and openers and len(rest) > len(openers) and not rest[len(openers)].locked:
        return openers + inserted + rest[len(openers) :]
    return slots


def _stretches(
    text: str, tokens: Sequence[Token], slots: list[Slot], habits: Habits
) -> Iterator[tuple[int, int, str, range]]:
    """Between each two tokens that stay as written: the offsets, the new text and the tokens' places."""
    gaps = ["", *(gap(text, tokens, left, right, habits) for left, right in pairwise(slots))]
    start, first, new = tokens[0].start, 0, ""
    for slot, space, spelling in zip(slots, gaps, spellings(text, tokens, slots, habits), strict=True):
        new += space
        if slot.kept and slot.place is not None:
            token = tokens[slot.place]
            if spelling == text[token.start : token.end]:
                yield start, token.start, new, range(first, slot.place + 1)
                start, first, new = token.end, slot.place + 1, ""
                continue
        new += spelling
    yield start, tokens[-1].end, new, range(first, len(tokens) + 1)
