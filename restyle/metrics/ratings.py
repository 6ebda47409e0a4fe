"""Human evaluation: blinded rewrites go out to raters on sheets or a page, and their ratings come back.

An item's code is a hash of its rewrite. So systems that agree share one item, and a sheet that was handed out
stays valid whatever is retrained or exported later.
"""

import hashlib
import json
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from filelock import FileLock

from restyle.artifacts import layout
from restyle.artifacts.disk import atomic, durable
from restyle.artifacts.parquet import read_table, write_table
from restyle.artifacts.schemas.corpus import Case, read_cases
from restyle.artifacts.schemas.outputs import OUTPUTS, read_outputs_of
from restyle.artifacts.schemas.scores import ASPECTS, RATING_KEY, RATINGS
from restyle.errors import RestyleError
from restyle.files.columns import Column
from restyle.files.rows import open_table
from restyle.metrics.sample import sampled_cases
from restyle.text.fingerprints import hash_of

_KEY, _RATINGS = layout.RATINGS / "key.parquet", layout.RATINGS / "ratings.parquet"

_ADVICE = "Keep the headings that `restyle ratings export` wrote."
_WANTED = [Column(name, (name,), _ADVICE) for name in ("item", "rater", *ASPECTS)]
_WIDTHS = {"item": 14, "rater": 9, "wanted": 14, "original": 55, "rewrite": 55} | dict.fromkeys(ASPECTS, 12)
MEANINGS = {
    "style": "how fully the rewrite has the wanted style. 5 is best.",
    "content": "how much of the original's meaning it keeps, apart from the style.",
    "fluency": "how grammatical and natural it is.",
    "consistency": "whether the changed words fit the rest. 0 no, 1 unsure, 2 yes.",
}
_GUIDE = (
    "Each row has a wanted style, an original sentence and a rewrite. Fill in the last four columns.",
    *(f"{name.title()}, {scale[0]} to {scale[-1]}: {MEANINGS[name]}" for name, scale in ASPECTS.items()),
    "Leave a cell empty to skip it. Do not change the first two columns.",
)


def item_code(source: str, target: str, output: str) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number."""
    texts = {"source": source, "target": target, "output": output}
    return "r" + hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:10]


def read_key() -> pa.Table:
    return read_table(_KEY, RATING_KEY) if _KEY.exists() else RATING_KEY.empty_table()


def read_ratings() -> pa.Table:
    return read_table(_RATINGS, RATINGS) if _RATINGS.exists() else RATINGS.empty_table()


def note_writers(rewrites: Iterable[tuple[str, Mapping[str, Any]]]) -> list[dict[str, str]]:
    """Add to the key that each system wrote its rewrite, and return those rows of it."""
    key = [_item(system, row) for system, row in rewrites]
    with FileLock(layout.RATINGS_LOCK), durable(_KEY) as draft:
        known = {(row["item"], row["system"]): row for row in [*read_key().to_pylist(), *key]}
        write_table(draft, RATING_KEY, list(known.values()))
    return key


def store_ratings(rows: Iterable[dict[str, Any]]) -> None:
    with _stored_ratings() as stored:
        stored.update({(row["rater"], row["item"]): row for row in rows})


def withdraw_rating(rater: str, item: str) -> None:
    with _stored_ratings() as stored:
        stored.pop((rater, item), None)


@contextmanager
def _stored_ratings() -> Iterator[dict[tuple[str, str], dict[str, Any]]]:
    """By rater and item. What the block changes is on the disk when it ends."""
    with FileLock(layout.RATINGS_LOCK), durable(_RATINGS) as draft:
        stored = {(row["rater"], row["item"]): row for row in read_ratings().to_pylist()}
        yield stored
        write_table(draft, RATINGS, list(stored.values()))


def export_sheets(systems: Sequence[str], sentences: int, raters: int, seed: int, folder: Path) -> list[Path]:
    """Write a sheet for each rater: the same rewrites of the same sentences, each in an order of its own."""
    paths = [folder / f"rater-{number}.xlsx" for number in range(1, raters + 1)]
    if existing := next((path for path in paths if path.exists()), None):
        raise RestyleError(f"{existing} exists and may hold ratings: choose another folder with --output")
    check_corpus()
    outputs = {
        system: {(row["source"], row["target"]): row for row in tested_outputs(system).to_pylist()}
        for system in systems
    }
    keys = ((case.source, case.target) for case in drawn(read_cases(), seed))
    chosen = [key for key in keys if all(key in rows for rows in outputs.values())][:sentences]
    key = note_writers((system, rows[case]) for system, rows in outputs.items() for case in chosen)
    items = sorted({row["item"]: row for row in key}.values(), key=lambda row: row["item"])
    for path in paths:
        _write_sheet(path, random.Random(f"{seed} {path.stem}").sample(items, len(items)))
    return paths


def import_sheets(paths: Sequence[Path], *, replace: bool) -> int:
    """Store the sheets' ratings, all or none, and return how many rows had any."""
    items = set(read_key()["item"].to_pylist())
    if not items:
        raise RestyleError("no sheets have been made in this workspace: start with `restyle ratings export`")
    stored = {(row["rater"], row["item"]): row for row in read_ratings().to_pylist()}
    new: dict[tuple[str, str], dict[str, Any]] = {}
    for place, row in (found for path in paths for found in _read_sheet(path)):
        if row["item"] not in items:
            raise RestyleError(f"{place}: item {row['item']!r} is not on any sheet of this workspace")
        key = row["rater"], row["item"]
        twice = (
            f"{place}: {row['rater']} has already rated this item otherwise. Give each person their own name"
        )
        if new.setdefault(key, row) != row:
            raise RestyleError(f"{twice} in the rater column.")
        if not replace and any(value not in (None, row[name]) for name, value in stored.get(key, {}).items()):
            raise RestyleError(
                f"{twice} in the rater column, or use --replace to correct the earlier ratings."
            )
    if not new:
        raise RestyleError(
            f"there are no ratings in {', '.join(map(str, paths))}: was it saved after filling in?"
        )
    store_ratings(new.values())
    return len(new)


def check_corpus() -> None:
    if not layout.TEST_CASES.exists():
        raise RestyleError("this workspace has no test set yet: make it with `restyle run`")


def tested_outputs(system: str) -> pa.Table:
    """Of today's test set or, for a slow system, of its sample."""
    if not (path := layout.OUTPUTS / f"{system}.parquet").exists():
        raise RestyleError(f"{system} has no outputs yet: make them with `restyle run`")
    return read_outputs_of(system, [*sampled_cases(len(read_table(path, OUTPUTS))).values()])


def drawn(cases: Iterable[Case], seed: int) -> list[Case]:
    """Shuffled, and taken from each target style in turn. By hash, so that more data keeps the order."""
    by_target = defaultdict(list)
    for case in sorted(cases, key=lambda case: hash_of(f"{seed} {case.source}")):
        by_target[case.target].append(case)
    turns = zip_longest(*(by_target[target] for target in sorted(by_target)))
    return [case for turn in turns for case in turn if case is not None]


def _item(system: str, row: Mapping[str, Any]) -> dict[str, str]:
    texts = {name: row[name] or "" for name in ("source", "target", "output")}
    return {"item": item_code(**texts), "system": system} | texts


def _write_sheet(path: Path, items: Sequence[Mapping[str, str]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Alignment, Font

    book = Workbook()
    sheet = book.active
    sheet.title, sheet.freeze_panes = "Ratings", "A2"
    sheet.append(list(_WIDTHS))
    for heading in sheet[1]:
        heading.font = Font(bold=True)
        sheet.column_dimensions[heading.column_letter].width = _WIDTHS[heading.value]
    for line, item in enumerate(items, 2):
        for column, text in enumerate(
            [item["item"], path.stem, item["target"], item["source"], item["output"]], 1
        ):
            cell = sheet.cell(line, column, ILLEGAL_CHARACTERS_RE.sub(" ", text))
            cell.data_type, cell.alignment = "s", Alignment(wrap_text=True, vertical="top")  # never a formula
    guide = book.create_sheet("How to rate")
    for advice in _GUIDE:
        guide.append([advice])
    with atomic(path) as draft:
        book.save(draft)


def _read_sheet(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    with open_table(path, _WANTED) as table:
        for row in table.rows:
            item, rater, *cells = (table.text(row, position).strip() for position in table.found)
            if any(cells):
                place = table.place(row)
                given = {
                    aspect: _rating(cell, aspect, place) for aspect, cell in zip(ASPECTS, cells, strict=True)
                }
                yield place, {"rater": rater.casefold() or path.stem, "item": item.lower(), **given}


def _rating(cell: str, aspect: str, place: str) -> int | None:
    scale = ASPECTS[aspect]
    whole, _, fraction = cell.replace(",", ".").partition(".")
    if cell and (whole not in map(str, scale) or fraction.strip("0")):
        raise RestyleError(
            f"{place}: {aspect} must be a whole number from {scale[0]} to {scale[-1]}, not {cell!r}"
        )
    return int(whole) if cell else None


def ordinal_alpha(units: Iterable[Sequence[int]]) -> float | None:
    """Krippendorff's alpha for ranks, from the values that each unit was given.

    None when it is undefined: no unit was rated twice, or every rating is the same.
    """
    pairable = [unit for unit in units if len(unit) > 1]
    values = sorted({value for unit in pairable for value in unit})
    if len(values) < 2:
        return None
    counts = np.array([[unit.count(value) for value in values] for unit in pairable])
    totals = counts.sum(0)
    ranks = totals.cumsum() - totals / 2
    distances = (ranks[:, None] - ranks) ** 2  # zero on the diagonal, so self-pairs need no removing
    coincidences = (counts / (counts.sum(1, keepdims=True) - 1)).T @ counts
    expected = np.outer(totals, totals) / (totals.sum() - 1)
    return float(1 - (coincidences * distances).sum() / (expected * distances).sum())
