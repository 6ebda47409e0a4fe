"""Mending the seams of word edits: stranded commas in any language, and whatever its own rules add."""

from itertools import pairwise

from restyle.text.languages.neutral import Language, Slot


def mend(slots: list[Slot], source: list[str], language: Language) -> list[Slot]:
    """`source` is the words before the edits. What those left alone stays as it was, right or wrong."""
    start, end = Slot("", -1, kept=True, locked=True), Slot("", len(source), kept=True, locked=True)
    mended = [start]
    for slot in (*slots, end):
        if not slot.follows(mended[-1]):
            while slot.word in ("", ",", ".", "!", "?") and _is_spare(mended[-1], slot):
                mended.pop()
            if not slot.locked and (_opens(mended[-1], slot) or language.is_orphan(mended[-1], slot, source)):
                continue
            language.join(mended, slot, source)
        mended.append(slot)
    spoken = [slot for slot in mended if slot.word not in ("``", "(") and not slot.word.startswith("<")]
    for left, right in pairwise(spoken):
        if (form := language.agreeing(left.word, right.word)) != left.word and _is_seam(left, right, source):
            left.become(form)
    return mended[1:-1]


def _is_seam(left: Slot, right: Slot, source: list[str]) -> bool:
    if not (left.kept and right.kept) or left.place is None:
        return True
    return any(word[0].isalnum() for word in source[left.place + 1 : right.place])


def _is_spare(comma: Slot, following: Slot) -> bool:
    return comma.word == "," and not comma.locked and not following.locked


def _opens(previous: Slot, mark: Slot) -> bool:
    return mark.word in (",", ";", ".", "!", "?") and previous.word in ("", "``", "(")
