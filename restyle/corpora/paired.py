"""Users' pairs: a table with a column for each of two styles, which its header names."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

from restyle.corpora.dataset import Origin
from restyle.corpora.fingerprints import fingerprint, folded
from restyle.corpora.settings import DataConfig
from restyle.corpora.splitting import Record, Split, split_of
from restyle.errors import RestyleError
from restyle.files.columns import Column, MissingColumn, plain
from restyle.files.rows import Row, Table, open_tables
from restyle.text.languages.unspaced import spaced_out

_SPLITS = {
    **dict.fromkeys(["train", "training"], Split.TRAIN),
    **dict.fromkeys(["dev", "development", "val", "valid", "validation", "tune"], Split.DEV),
    **dict.fromkeys(["test", "testing"], Split.TEST),
}
_NUMBERED = re.compile(r"(.*?[^\W\d_])[ _.-]?\d+")
_LOOKED_AT = 1000  # rows


class _Header(Column):
    """Any row of two or more names and no sentence, since the styles may be called anything."""

    def positions(self, header: Sequence[str]) -> list[int]:
        cells = [cell.strip() for cell in header if cell.strip()]
        are_names = all(len(cell.split()) <= 3 and cell[-1] not in ".!?。！？" for cell in cells)
        return [0] if len(cells) > 1 and are_names else []


class _Row(NamedTuple):
    sides: dict[str, list[str]]  # each style's texts, the first style first
    place: str
    split: Split | None


def pair_records(
    files: Sequence[Path], origin: Origin, fewest_to_split: int = 0, config: DataConfig | None = None
) -> list[Record]:
    """A record for each text, with the other side as its references. All of a row's have one split."""
    rows = [
        row for path in files for row in _read(path, config.encoding_for(path) if config else None, origin)
    ]
    if lone := [row for row in rows if not all(row.sides.values())]:
        origin.warnings.append(f"{len(lone):,} pairs lack a side, and count as rows; see {lone[0].place}")
    if rows and len(lone) == len(rows):
        raise RestyleError(f"{files[0]} has no row with a text in both styles")
    stated = {row.split for row in rows}
    records = []
    for sides, place, split in rows:
        drawn = split_of(next(chain(*sides.values()))) if len(rows) >= fewest_to_split else Split.TRAIN
        # A held-out part that the file does not name is drawn from its training rows.
        if split is None or (split == Split.TRAIN and drawn not in stated):
            split = drawn
        for style, target in (sides, reversed(sides)):
            for number, text in enumerate(sides[style]):
                is_case = number == 0 or split == Split.TRAIN
                references = sides[target] if is_case else ()
                records.append(Record(text, style, place, references, target, split, is_paired=True))
    return records


def beside_pairs(rows: Iterator[Record], pairs: Sequence[Record]) -> Iterator[Record]:
    """The pairs' records, and then the rows. A row that is a side of a pair goes where that pair does."""
    splits = {fingerprint(record.text): record.split for record in pairs}
    yield from pairs
    for row in rows:
        yield row._replace(split=splits.get(fingerprint(row.text), row.split)) if splits else row


def _read(path: Path, encoding: str | None, origin: Origin) -> Iterator[_Row]:
    try:
        with open_tables(path, [_Header("header", (), "")], encoding) as tables:
            for table in tables:
                yield from _rows(table, origin)
    except MissingColumn as error:
        raise RestyleError(
            f"{path} has no header that names two styles: pairs need one, such as `informal,formal`"
        ) from error


def _rows(table: Table, origin: Origin) -> Iterator[_Row]:
    marker = next((place for place, name in enumerate(table.columns) if plain(name) == "split"), None)
    styles = _styles(table)
    origin.columns.append(f"{table.path.name}: pairs of {' and '.join(map(repr, styles))}")
    header = {style: [table.columns[place].strip() for place in places] for style, places in styles.items()}
    for row in table.rows:
        sides = {
            style: list(dict.fromkeys(text for place in places if (text := table.prose(row, place))))
            for style, places in styles.items()
        }
        if any(sides.values()) and sides != header:  # files may have been joined end to end
            yield _Row(sides, table.place(row), None if marker is None else _split(table, row, marker))


def _split(table: Table, row: Row, position: int) -> Split | None:
    name = folded(table.text(row, position))
    if name and name not in _SPLITS:
        raise RestyleError(f"{table.place(row)}: the split {name[:40]!r} is not train, dev or test")
    return _SPLITS.get(name)


def _styles(table: Table) -> dict[str, list[int]]:
    """Each style's columns: `neutral1` and `neutral2` are one style's. Ids, dates and tags are none's."""
    first = list(islice(table.rows, _LOOKED_AT))
    table.rows = chain(first, table.rows)

    def values_at(position: int) -> list[str]:
        return [value for row in first if (value := table.text(row, position).strip())]

    def holds_sentences(position: int) -> bool:
        values = values_at(position)
        worded = (value for value in values if re.search(r"[^\W\d_]\W* |[^\0-\x7f]", value))
        return 2 * len(set(worded)) > len(set(values)) and 20 * len(set(values)) > len(values)

    def is_wordy(position: int) -> bool:
        """A person's name is not, nor is a date in words."""
        values = map(spaced_out, values_at(position))
        return median(len(re.findall(r"[^\W\d_]+", value)) for value in values) > 2

    columns = {p: name.strip() for p, name in enumerate(table.columns) if name.strip() and holds_sentences(p)}
    styles = defaultdict(list)
    spellings: dict[str, str] = {}
    for position, name in columns.items():
        stem = match[1] if (match := _NUMBERED.fullmatch(name)) else name
        styles[spellings.setdefault(folded(stem), stem)].append(position)
    if len(styles) == 1 and len(set(columns.values())) == 2:  # `level1` and `level2`
        return {name: [position] for position, name in columns.items()}
    wordy = {style: places for style, places in styles.items() if is_wordy(places[0])}
    if len(wordy) == 2:
        return wordy
    if len(styles) != 2:
        found = ", ".join(map(repr, columns.values())) or "none"
        raise RestyleError(
            f"{table.name} must have columns of sentences in just two styles, each headed by its style's "
            f"name. Its columns of sentences are: {found}."
        )
    return styles
