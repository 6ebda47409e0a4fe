"""What a trained method offers the library: text in, candidate texts out. Imports no torch."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple, Protocol, runtime_checkable

if TYPE_CHECKING:
    from torch import Tensor

    from restyle.results import Edit
    from restyle.text.habits import Habits
    from restyle.text.tokens import Token
    from restyle.text.wording import Wording


class Piece(NamedTuple):
    """At most MAX_WORDS of a passage's tokens that are not in the target style, and their likeliest style."""

    tokens: slice
    source: int


@dataclass(frozen=True, slots=True)
class Passage:
    """A sentence as it was written, or one piece of a very long one, to put in the style `target`."""

    text: str
    tokens: Sequence[Token]
    pieces: Sequence[Piece]  # one that covers it all, unless the rewriter takes `long_sentences`
    target: int
    habits: Habits  # of the whole text that it comes from
    opens: bool = True  # its sentence; a piece of a long one may not
    closes: bool = True

    @property
    def protected(self) -> list[tuple[int, int]]:
        """The spans of `text` that a candidate must bring back as they are, and in this order."""
        runs = (list(run) for locked, run in groupby(self.tokens, lambda token: token.locked) if locked)
        return [(run[0].start, run[-1].end) for run in runs]


class Candidate(NamedTuple):
    text: str
    steps: tuple[str, ...] = ()  # how it came about
    evidence: tuple[str, ...] = ()  # for all of its edits
    # Evidence for single stretches of the passage. If these are all its changes, they are its diff.
    stretches: Sequence[Edit] = ()
    doubt: float | None = None  # minus the log of its probability, from a method that writes whole sentences
    is_teachers: bool = False  # a large model's, which is right more often at the same doubt
    odds: float | None = None  # log-odds that a reader accepts it, which then stand for the checker's


class Rewriter(Protocol):
    """Results are deterministic, and do not depend on what else is in the batch."""

    long_sentences: bool  # whether it wants a sentence whole however long, to mend across its pieces

    def style_logits(self, sentences: Sequence[Wording]) -> Tensor:
        """Uncalibrated scores, [sentences, styles], on the CPU."""

    def rewrite(self, passages: Sequence[Passage], strength: float) -> list[list[Candidate]]:
        """Each passage's candidates, best first. More `strength`, from 0 to 1, buys style with content."""


@runtime_checkable
class Metered(Protocol):
    """A rewriter that asks a teacher, which may be down or have a daily allowance of requests."""

    def admit(self, sentences: Iterable[object]) -> None:
        """Refuse a job of more sentences than the allowance has left. No more than that are read."""

    def outage(self) -> str | None:
        """Why the teacher cannot be asked, in words that any client may see."""
