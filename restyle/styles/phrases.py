"""Finding any of thousands of phrases as whole words, in time that does not grow with their number."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from restyle.text.languages.unspaced import LETTERS, RUN
from restyle.text.tokens import LETTER, plain

T = TypeVar("T")

# In a script without spaces a phrase may begin and end anywhere, so each letter stands alone.
_UNIT = re.compile(rf"(?>(?:(?![{LETTERS}]){LETTER})+)|\S")
_LONGEST_NORMALISED = 300  # sorting a run of combining marks takes quadratic time


class Unit(NamedTuple):
    """A word or a mark."""

    start: int
    end: int
    folded: str
    gap: str  # before it: none, " ", or "\n" for a break that no phrase spans


def units_of(text: str) -> list[Unit]:
    units: list[Unit] = []
    end = 0
    for found in _UNIT.finditer(plain(text).replace("“", '"').replace("”", '"')):
        (start, following), word = found.span(), found[0]
        breaks = text.count("\n", end, start)
        if breaks > 1 or (breaks and word.istitle()):
            gap = "\n"
        elif start == end or RUN.match(text, start) or (end and RUN.match(text, end - 1)):
            gap = ""
        else:
            gap = " "
        if not word.isascii() and len(word) <= _LONGEST_NORMALISED:
            word = unicodedata.normalize("NFC", word).replace("İ", "i")
        units.append(Unit(start, end := following, word.lower(), gap))
    return units


def folded(phrase: str) -> str:
    """The same for two spellings that match the same texts."""
    return "".join(unit.gap + unit.folded for unit in units_of(phrase)).strip()


@dataclass(slots=True)
class _Node(Generic[T]):
    value: T | None = None
    children: dict[str, "_Node[T]"] = field(default_factory=dict)


class Phrases(Generic[T]):
    """A trie of units. Of two phrases that match the same texts, the first stands."""

    def __init__(self, phrases: Iterable[tuple[str, T]]) -> None:
        self._root: _Node[T] = _Node()
        for phrase, value in phrases:
            node = self._root
            for place, unit in enumerate(units_of(phrase)):
                node = node.children.setdefault(unit.gap * bool(place) + unit.folded, _Node())
            if node.value is None:
                node.value = value

    def at(self, units: Sequence[Unit], first: int) -> list[tuple[int, T]]:
        """Those that begin with a unit, the longest first, each with the place of its last unit."""
        found, last = [], first
        node = self._root.children.get(units[first].folded)
        while node:
            if node.value is not None:
                found.append((last, node.value))
            last += 1
            node = node.children.get(units[last].gap + units[last].folded) if last < len(units) else None
        return found[::-1]

    def within(self, units: Sequence[Unit]) -> Iterator[tuple[int, int, T]]:
        """The span of each in the text. They may overlap."""
        for first, unit in enumerate(units):
            for last, value in self.at(units, first):
                yield unit.start, units[last].end, value
