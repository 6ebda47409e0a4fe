"""Mending English at the seams of an edit: contractions, `a` and `an`, and stranded commas."""

import re
from dataclasses import dataclass
from itertools import pairwise

from restyle.text.tokens import CLITICS, word_set


@dataclass(slots=True)
class Slot:
    """One token of a rewritten sentence."""

    word: str
    place: int | None  # the source token that it is, or whose place it takes
    kept: bool = False  # True while it is that very token
    locked: bool = False

    def become(self, word: str) -> None:
        if word != self.word and not self.locked:
            self.word, self.kept = word, False

    def follows(self, other: "Slot") -> bool:
        """Whether the two were neighbours in the source too."""
        return self.kept and other.kept and other.place is not None and self.place == other.place + 1


_STEMS = {"can": "ca", "will": "wo", "shall": "sha"}
_VERBS = {stem: verb for verb, stem in _STEMS.items()}
_BE = {"i": "am", "we": "are", "you": "are", "they": "are"}
_PRONOUNS = word_set("i you he she it we they that there who")
_HOSTS = {
    "n't": word_set("do does did is are was were has have had would could should must need ca wo sha ai"),
    "'m": frozenset({"i"}),
    "'re": word_set("you we they who"),
    "'ve": word_set("i you we they who would could should might must"),
    "'s": word_set("he she it that there here who what where how let"),
    "'d": _PRONOUNS,
    "'ll": _PRONOUNS,
}
_IN_FULL = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'s": "is", "'d": "would", "'ll": "will"}
_NOT_NOUNS = _PRONOUNS | _HOSTS["n't"] | CLITICS | word_set("a an the this my our your and but or not am")

_VOWEL_SOUND = re.compile(
    r"(?!e[uw]|on(?:c?e\b|eness)|u[bfklrstv][aeiou]|uni(?![mn]|de)|unani|ukr)[aeiouàâéèêîô]"
    r"|h(?:our|onest|onou?r|eir)|x-"
)


def mend(slots: list[Slot], source: list[str]) -> list[Slot]:
    """`source` is the words before the edits. What those left alone stays as it was, right or wrong."""
    start, end = Slot("", -1, kept=True, locked=True), Slot("", len(source), kept=True, locked=True)
    mended = [start]
    for slot in (*slots, end):
        if not slot.follows(mended[-1]):
            while slot.word in ("", ",", ".", "!", "?") and _is_spare(mended[-1], slot):
                mended.pop()
            if _is_stranded(mended[-1], slot, source):
                continue
            _contract(mended, slot, source)
        mended.append(slot)
    spoken = [slot for slot in mended if slot.word not in ("``", "(") and not slot.word.startswith("<")]
    for left, right in pairwise(spoken):
        if left.word in ("a", "an") and right.word[:1].isalpha() and _is_seam(left, right, source):
            left.become("an" if _VOWEL_SOUND.match(right.word) else "a")
    return mended[1:-1]


def _is_seam(left: Slot, right: Slot, source: list[str]) -> bool:
    if not (left.kept and right.kept) or left.place is None:
        return True
    return any(word[0].isalnum() for word in source[left.place + 1 : right.place])


def _is_spare(comma: Slot, following: Slot) -> bool:
    return comma.word == "," and not comma.locked and not following.locked


def _is_stranded(previous: Slot, slot: Slot, source: list[str]) -> bool:
    """A mark that now opens the sentence, or a possessive `'s` whose owner was deleted."""
    if slot.locked:
        return False
    if slot.word == "'s" and slot.kept and previous.kept and slot.place:
        return source[slot.place - 1] not in _HOSTS["'s"]
    return slot.word in (",", ";", ".", "!", "?") and previous.word in ("", "``", "(")


def _contract(before: list[Slot], slot: Slot, source: list[str]) -> None:
    host = before[-1]
    if slot.word == "n't":
        host.become(_STEMS.get(host.word, host.word))
    elif host.place is None or not host.kept or source[host.place + 1 : host.place + 2] == ["n't"]:
        subject = before[-2].word if len(before) > 1 else ""
        host.become(_BE.get(subject, "is") if host.word == "ai" else _VERBS.get(host.word, host.word))
    if slot.word in CLITICS and (host.locked or not _takes(host.word, slot.word)):
        slot.become(_IN_FULL[slot.word])


def _takes(host: str, clitic: str) -> bool:
    return host in _HOSTS[clitic] or (clitic == "'s" and host.isalpha() and host not in _NOT_NOUNS)
