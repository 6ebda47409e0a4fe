"""Finding the columns that we want in a table's header."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from restyle.errors import RestyleError

_SHOWN = 30


class MissingColumn(RestyleError):
    pass


@dataclass(frozen=True)
class Column:
    """A column that we want. `usual` has groups of names, and an earlier group wins over a later one."""

    role: str
    usual: tuple[str, ...]
    advice: str = field(compare=False)
    names: tuple[str, ...] = ()  # the user's, of which a table must have one

    def named(self, names: str | Sequence[str] | None) -> "Column":
        return replace(self, names=(names,) if isinstance(names, str) else tuple(names or ()))

    def positions(self, header: Sequence[str]) -> list[int]:
        if len(self.names) == 1 and self.names[0] in header:
            return [position for position, name in enumerate(header) if name in self.names]
        groups = [list(map(plain, self.names))] if self.names else [group.split() for group in self.usual]
        names = list(map(plain, header))
        for group in groups:
            if found := [position for position, name in enumerate(names) if name in group]:
                return found
        return []

    def position(self, header: Sequence[str], place: object) -> int:
        found = self.positions(header)
        if len(found) > 1:
            names = _listed([header[position] for position in found])
            raise RestyleError(f"{place}: each of {names} could be the {self.role} column. {self.advice}")
        if not found:
            raise self.missing_from(header, place)
        return found[0]

    def missing_from(self, header: Sequence[str], place: object) -> MissingColumn:
        wanted = f"column {' or '.join(map(repr, self.names))}" if self.names else f"{self.role} column"
        has = f"Its columns are {_listed(header)}. {self.advice}" if any(header) else "It is empty."
        return MissingColumn(f"{place} has no {wanted}. {has}")


TEXT = Column(
    "text",
    (
        "text",
        "texts sentence sentences review reviews reviewtext reviewbody comment comments commenttext "
        "content body message messages tweet utterance feedback",
    ),
    "Choose one with --text.",
)
LABEL = Column(
    "label",
    (
        "label labels style",
        "sentiment polarity tone formality register class",
        "category rating stars target",
    ),
    "Choose one with --label.",
)


def plain(name: str) -> str:
    """`Review Text` and `review_text` are one name."""
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFC", name)).casefold()


def _listed(names: Sequence[str]) -> str:
    shown = [repr(name.strip()[:40]) for name in names if name.strip()]
    return ", ".join(shown[:_SHOWN]) + (", ..." if len(shown) > _SHOWN else "")
