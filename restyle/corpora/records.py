"""A labelled row as it was read, the split that its text hashes to, and the spellings of its label."""

from collections import Counter
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from restyle.artifacts.schemas.corpus import Case
from restyle.text.fingerprints import fingerprint, folded

MOST_STYLES = 10


class Split(IntEnum):
    TEST = 0
    DEV = 1
    TRAIN = 2


class Record(NamedTuple):
    text: str
    label: str
    place: str  # for messages, and to tell rows apart: only the sides of one pair share it
    references: Sequence[str] = ()
    target: str = ""  # the label of the references
    split: Split | None = None  # its pair's, if it is one side of a pair
    is_paired: bool = False  # so that its references are to learn from, and not only to score by
    is_marked: bool = False  # the user has said which split it is in


def split_of(text: str) -> Split:
    """A tenth each for test and dev."""
    return Split(min(fingerprint(text) % 10, Split.TRAIN))


def in_split(cases: Iterable[Case], split: Split) -> list[Case]:
    return [case for case in cases if split_of(case.source) == split]


def label_key(label: str) -> str:
    """A column with gaps often comes back from pandas or a spreadsheet with `1.0` for `1`."""
    key = folded(label)
    return key[:-2] if key.endswith(".0") and key[:-2].lstrip("-").isdigit() else key


class Labels:
    """The labels met so far. `Pos` and `pos ` are one, spelt as in `known` or else as it most often is."""

    def __init__(self, known: Iterable[str]) -> None:
        self.known = {label_key(name): name for name in known}
        self.ids: dict[str, int] = {}
        self.first_places: list[str] = []
        self.spellings: list[Counter[str]] = []

    def add(self, record: Record) -> int:
        label = self.ids.setdefault(label_key(record.label), len(self.ids))
        if label == len(self.spellings):
            self.first_places.append(record.place)
            self.spellings.append(Counter())
        self.spellings[label][" ".join(record.label.split())] += 1
        return label

    @property
    def names(self) -> list[str]:
        commonest = (max(sorted(spellings), key=spellings.__getitem__) for spellings in self.spellings)
        return [self.known.get(label_key(name), name) for name in commonest]

    def commonest(self) -> str:
        counts = Counter(dict(zip(self.names, map(Counter.total, self.spellings), strict=True)))
        return ", ".join(f"{name[:30]!r} ({count:,})" for name, count in counts.most_common(MOST_STYLES + 2))
