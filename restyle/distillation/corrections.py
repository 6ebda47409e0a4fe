"""The teacher's first rewrites, in a file that the user corrects. What they keep becomes its examples."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from restyle.artifacts.disk import atomic
from restyle.artifacts.schemas.pairs import Pair
from restyle.distillation.settings import MOST_CHARACTERS, MOST_GIVEN
from restyle.errors import RestyleError
from restyle.files.columns import Column
from restyle.files.rows import open_table
from restyle.files.spreadsheets import csv_cell
from restyle.text.styles import style_among

_NAMES = ("style", "source", "target", "rewrite")
_COLUMNS = [Column(name, (name,), f"It needs the columns {', '.join(_NAMES)}.") for name in _NAMES]


def write_corrections(path: Path, pairs: Iterable[Pair]) -> None:
    rows = [_NAMES, *((pair.style, pair.source, pair.target, pair.output) for pair in pairs)]
    with atomic(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([csv_cell(cell, prose=True) for cell in row] for row in rows)


def read_corrections(path: Path, styles: Sequence[str]) -> list[dict[str, str]]:
    """As `teacher.examples` has them. A row with no source or no rewrite was struck out."""
    if not path.exists():
        return []
    examples: list[dict[str, str]] = []
    with open_table(path, _COLUMNS) as table:
        for row in table.rows:
            style, source, target, rewrite = (table.prose(row, place) for place in table.found)
            if not (source and rewrite):
                continue
            named = {style_among(style, styles), style_among(target, styles)}
            if None in named or len(named) < 2:
                known = ", ".join(map(repr, styles))
                raise RestyleError(f"{table.place(row)}: style and target must be two of {known}")
            if max(len(source), len(rewrite)) > MOST_CHARACTERS or len(examples) == MOST_GIVEN:
                raise RestyleError(
                    f"{table.place(row)}: a prompt has room for {MOST_GIVEN} examples, of "
                    f"{MOST_CHARACTERS:,} characters a side. Give more as pairs."
                )
            examples.append({style: source, target: rewrite})
    return examples
