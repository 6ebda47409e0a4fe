"""A sentence and its rewrite, whoever made them."""

from collections.abc import Container, Iterable
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from restyle.artifacts import layout
from restyle.artifacts.parquet import read_table, write_table

USER, TEACHER = "user", "teacher"  # any other origin is the name of a system
# Reasons for keeping a pair, on which its use depends.
VOUCHED, CORRECTION = "vouched for by the style file", "a correction"
ALSO_TAUGHT = "given, and the teacher rewrote it too"
MOST_WORDS = 128  # of a side that is learnt from: twice a sentence's, which a rewrite may stretch


class Pair(NamedTuple):
    source: str
    output: str
    style: str  # the source's
    target: str
    origin: str = USER
    doubt: float | None = None  # the negative log-likelihood of the rewrite, by the model that made it
    kept: bool = True
    reason: str = ""  # why it was kept or dropped

    def dropped(self, reason: str) -> "Pair":
        return self._replace(kept=False, reason=reason)

    def turned_round(self) -> "Pair":
        return Pair(self.output, self.source, self.target, self.style, *self[4:])


_KINDS = {"doubt": pa.float64(), "kept": pa.bool_()}
PAIRS = pa.schema([(name, _KINDS.get(name, pa.string())) for name in Pair._fields])

# Of each dev and test sentence and reference: `fingerprints.marks_of`. A method may see these and no more.
HELD_OUT = pa.schema([("fingerprint", pa.uint64())])


def read_pairs(path: Path) -> list[Pair]:
    return [Pair(**row) for row in read_table(path, PAIRS).to_pylist()]


def read_users_pairs() -> list[Pair]:
    """Those of the data, and the corrections. The stage that writes the latter goes when the verdicts do."""
    corrections = read_pairs(layout.CORRECTED_PAIRS) if layout.VERDICTS.exists() else []
    given = read_pairs(layout.GIVEN_PAIRS)
    known = set(given)
    return [*given, *(pair for pair in corrections if pair not in known)]


def write_pairs(path: Path, pairs: Iterable[Pair]) -> None:
    write_table(path, PAIRS, [pair._asdict() for pair in pairs])


def both_ways(pairs: Iterable[Pair], targets: Container[str]) -> list[Pair]:
    """The kept pairs that lead to one of the styles: as they are and, unless unchanged, turned round."""
    return [
        directed
        for pair in pairs
        if pair.kept
        for directed in ([pair] if pair.source == pair.output else [pair, pair.turned_round()])
        if directed.target in targets
    ]
