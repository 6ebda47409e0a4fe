"""What is asked of a language, and the answers that assume none."""

import re
from dataclasses import dataclass

from restyle.text.tokens import word_set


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


class Language:
    code = "und"  # ISO 639's "undetermined"
    joints = word_set(", ; -- ...")  # between clauses
    protected: re.Pattern[str] | None = None  # dates and amounts that are written with its words
    numbers: frozenset[str] = frozenset()  # as words

    # For telling a teacher's rewrite from its reply. With no `orders`, any sentence may be one.
    orders: frozenset[str] = frozenset()
    asides: re.Pattern[str] | None = None  # an assistant's words about its task

    # For telling a name's capitals from others.
    capitals_mark_names = False
    always_capital: frozenset[str] = frozenset()
    endings: frozenset[str] = frozenset()  # tokens that end a word which is never a name
    possessives: frozenset[str] = frozenset()
    inside_names = word_set("& de la van von - .")
    before_names: frozenset[str] = frozenset()
    after_subjects: frozenset[str] = frozenset()
    before_emphasis = word_set(", : -- ...")
    lower_in_titles: frozenset[str] = frozenset()

    def is_number(self, word: str) -> bool:
        return not self.numbers.isdisjoint(word.split("-"))

    def agreeing(self, word: str, following: str) -> str:
        """The form that a word takes before another."""
        return word

    def is_orphan(self, previous: Slot, slot: Slot, source: list[str]) -> bool:
        """Whether a token makes no sense now that the one before it in `source` is gone."""
        return False

    def join(self, before: list[Slot], slot: Slot, source: list[str]) -> None:
        """Mend a token and the last of those `before` it, which an edit has made neighbours."""
