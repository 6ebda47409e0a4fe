"""What a word editor offers. It sees one sentence's words at a time; `rewriting/words` brings it text."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Protocol, TypeVar

if TYPE_CHECKING:
    from torch import Tensor

T = TypeVar("T")
Words = tuple[str, ...]

MAX_WORDS = 64
DEFAULT_STRENGTH = 0.5


@dataclass(frozen=True, slots=True)
class Request:
    """One sentence of 1 to MAX_WORDS lower-case words, to take from style `source` to style `target`."""

    words: Words
    locked: tuple[bool, ...]  # True where a word must stay as it is
    source: int
    target: int


@dataclass(frozen=True, slots=True)
class WordEdit:
    """Replace `words[start:end]` by `new`. Either side may be empty."""

    start: int
    end: int
    new: Words
    evidence: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Draft:
    """A request's edits, in order, without overlaps and clear of locked words, and how they came about."""

    edits: tuple[WordEdit, ...] = ()
    steps: tuple[str, ...] = ()
    others: tuple[Draft, ...] = ()  # the next best, for the checker to choose among
    odds: tuple[float, ...] = ()  # log-odds that a reader accepts each clause, from an editor that can tell


class WordEditor(Protocol):
    """Results are deterministic, and do not depend on what else is in the batch."""

    def style_logits(self, sentences: Sequence[Words]) -> Tensor:
        """Uncalibrated scores, [sentences, styles], on the CPU."""

    def rewrite(self, requests: Sequence[Request], strength: float) -> list[Draft]:
        """More `strength`, from 0 to 1, buys style with content; DEFAULT_STRENGTH decodes as configured."""


def apply_edits(words: Words, edits: Sequence[WordEdit]) -> Words:
    for edit in reversed(edits):
        words = words[: edit.start] + edit.new + words[edit.end :]
    return words


def trimmed(words: Sequence[str], start: int, end: int, new: Words) -> tuple[int, int, Words]:
    """An edit of `words[start:end]`, without the words at its ends that it leaves as they are."""
    while start < end and new and new[0] == words[start]:
        start, new = start + 1, new[1:]
    while start < end and new and new[-1] == words[end - 1]:
        end, new = end - 1, new[:-1]
    return start, end, new


def disturbs(locked: Sequence[bool], start: int, end: int) -> bool:
    """Whether an edit there would remove a locked word, or come between two."""
    if start < end:
        return any(locked[start:end])
    return 0 < start < len(locked) and locked[start - 1] and locked[start]


def clauses(words: Sequence[T], joints: Container[T]) -> list[slice]:
    """The stretches between `joints`, of words or of their ids. Nothing if the sentence is all one clause."""
    cuts = [place for place, word in enumerate(words) if word in joints]
    return [slice(a + 1, b) for a, b in pairwise([-1, *cuts, len(words)]) if b > a + 1] if cuts else []


def pieces(words: Sequence[str], joints: Container[str]) -> Iterator[slice]:
    """Stretches of at most MAX_WORDS that cover the sentence, ending at a clause's end where there is one."""
    start = 0
    while len(words) - start > MAX_WORDS:
        longest = min(MAX_WORDS, len(words) - start - MAX_WORDS // 4)  # leave more than a scrap
        ends = range(start + longest, start + MAX_WORDS // 4, -1)
        end = next((end for end in ends if words[end - 1] in joints), ends[0])
        yield slice(start, end)
        start = end
    yield slice(start, len(words))


def has_word(words: Sequence[str]) -> bool:
    return any(word[0].isalpha() for word in words)
