"""Whether readers accept rewrites: the verdicts of people, and of a served model that the user has named.

A verdict is on a text, whichever system wrote it. That text is a system's best attempt, whatever its status,
so it matches `attempt` in the outputs, or `output` where that is null.
"""

from collections.abc import Iterable
from itertools import product
from typing import Literal, NamedTuple

import pyarrow as pa
from filelock import FileLock

from restyle.artifacts import layout
from restyle.artifacts.disk import durable
from restyle.artifacts.parquet import read_table, write_table
from restyle.artifacts.schemas.corpus import read_styles
from restyle.artifacts.schemas.scores import VERDICTS
from restyle.metrics.ratings import item_code
from restyle.text.styles import style_among

Split = Literal["train", "paired", "dev", "test", "input"]


class Verdict(NamedTuple):
    """`VERDICTS` has the meaning of each field."""

    source: str
    output: str
    target: str
    accepted: bool
    rater: str
    split: Split
    style: str | None = None
    correction: str | None = None
    model_labelled: bool = False
    fault: str | None = None
    qualities: list[tuple[str, float]] | None = None

    @property
    def held_out(self) -> bool:
        """The source is a dev or test row."""
        return self.split in ("dev", "test")

    @property
    def item(self) -> str:
        return item_code(self.source, self.target, self.output)

    @property
    def key(self) -> tuple[str, bool, str]:
        """A person and a model of the same name are two raters."""
        return self.rater, self.model_labelled, self.item


def read_verdicts() -> list[Verdict]:
    """Each rater's latest verdict on each rewrite, oldest first. Styles are spelt as the corpus now is."""
    if not layout.VERDICTS.exists():
        return []
    styles = read_styles() if layout.STYLES.exists() else []
    rows = read_table(layout.VERDICTS, VERDICTS).select(Verdict._fields).to_pylist()
    for row, name in product(rows, ("style", "target")):
        row[name] = row[name] and (style_among(row[name], styles) or row[name])
    return [Verdict(**row) for row in rows]


def verdict_table(verdicts: Iterable[Verdict]) -> pa.Table:
    return pa.Table.from_pylist([each._asdict() | {"item": each.item} for each in verdicts], VERDICTS)


def store_verdicts(new: Iterable[Verdict] = (), *, withdrawn: Iterable[Verdict] = ()) -> None:
    """They are on the disk when this returns. Each replaces what its rater had said of that rewrite."""
    latest = {verdict.key: verdict for verdict in new}
    gone = {*latest, *(verdict.key for verdict in withdrawn)}
    with FileLock(layout.RATINGS_LOCK):
        verdicts = [*(verdict for verdict in read_verdicts() if verdict.key not in gone), *latest.values()]
        with durable(layout.VERDICTS) as draft:
            write_table(draft, VERDICTS, verdict_table(verdicts))
