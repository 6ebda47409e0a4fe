"""The seven operators (Table 1) and what undoes each (Table 2). Positions count from 0."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple


class Operator(StrEnum):
    IF = "IF"  # insert a word in front of the position
    IB = "IB"  # insert a word behind it
    REP = "Rep"  # replace the word there with another
    DC = "DC"  # delete the current word
    DF = "DF"  # delete the word in front
    DB = "DB"  # delete the word behind
    SKIP = "Skip"


INSERTERS = (Operator.IF, Operator.IB)
WRITERS = (*INSERTERS, Operator.REP)
DELETERS = (Operator.DC, Operator.DF, Operator.DB)

# The words that each operator removes, as a range counted from the position.
_SPANS = {
    Operator.IF: (0, 0),
    Operator.IB: (1, 1),
    Operator.REP: (0, 1),
    Operator.DC: (0, 1),
    Operator.DF: (-1, 0),
    Operator.DB: (1, 2),
    Operator.SKIP: (0, 0),
}


class Operation(NamedTuple):
    """An operator at a position of a sentence, on the way to a style. It replaces `ids[start:end]`."""

    ids: Sequence[int]
    operator: Operator
    position: int
    style: int

    @property
    def start(self) -> int:
        return self.position + _SPANS[self.operator][0]

    @property
    def end(self) -> int:
        return self.position + _SPANS[self.operator][1]

    @property
    def removed(self) -> int | None:
        return self.ids[self.start] if self.end > self.start else None

    @property
    def possible(self) -> bool:
        """Whether it stays inside the sentence and leaves a word of it."""
        length = len(self.ids)
        inside = 0 <= self.position < length and self.start >= 0 and self.end <= length
        return inside and (length > 1 or self.operator not in DELETERS)

    def apply(self, word: int | None = None) -> tuple[int, ...]:
        """The operated sentence. `word` is given to the operators that write one."""
        return (*self.ids[: self.start], *(() if word is None else (word,)), *self.ids[self.end :])

    def inverses(self, word: int | None, source: int) -> list["Operation"]:
        """The operations on the operated sentence that can put the removed word back (Table 2)."""
        if self.operator is Operator.REP:
            ways = [(Operator.REP, self.start)]
        elif self.operator in DELETERS:
            ways = [(Operator.IF, self.start), (Operator.IB, self.start - 1)]
        else:
            return []
        operated = self.apply(word)
        inverses = (Operation(operated, operator, position, source) for operator, position in ways)
        return [inverse for inverse in inverses if inverse.possible]
