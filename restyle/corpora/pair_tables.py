"""Reading a table of pairs. It has a column for each of two styles, which its header names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import NamedTuple

from restyle.corpora.dataset import Origin
from restyle.corpora.records import Split
from restyle.corpora.settings import DataConfig
from restyle.errors import RestyleError
from restyle.files.columns import Column, MissingColumn, plain
from restyle.files.rows import Row, Table, open_tables
from restyle.text.fingerprints import folded
from restyle.text.languages.unspaced import spaced_out

_SPLITS = {
    **dict.fromkeys(["train", "training"], Split.TRAIN),
    **dict.fromkeys(["dev", "development", "val", "valid", "validation", "tune"], Split.DEV),
    **dict.fromkeys(["test", "testing"], Split.TEST),
}
_NUMBERED = re.compile(r"(.*?[^\W\d_])[ _.-]?\d+")
_LOOKED_AT = 1000  # rows
_NEEDS_HEADER = "pairs need one, such as `informal,formal`"
_CHOOSE = "Choose two with --column, or with data.pair_columns in a workspace."


@dataclass(frozen=True)
class _Header(Column):
    """A row with two of the `names`. Without any, a row of two or more names and no sentence."""

    def positions(self, header: Sequence[str]) -> list[int]:
        cells = [cell.strip() for cell in header if cell.strip()]
        if self.names:
            return [0] * (sum(_is_among(cell, self.names) for cell in cells) > 1)
        are_names = all(len(cell.split()) <= 3 and cell[-1] not in ".!?。！？" for cell in cells)
        return [0] if len(cells) > 1 and are_names else []


class PairRow(NamedTuple):
    sides: dict[str, list[str]]  # each style's texts, the first style first
    place: str
    split: Split | None


def read_pair_rows(path: Path, config: DataConfig, origin: Origin) -> Iterator[PairRow]:
    names = config.pair_columns or []
    # A table that is added later, such as the page's, may be headed by any two of the styles.
    styles = config.style_names if names else []
    header = _Header("header", (), "", (*names, *styles))
    try:
        with open_tables(path, [header], config.encoding_for(path)) as tables:
            for table in tables:
                is_named = sum(_is_among(column, names) for column in table.columns) > 1
                yield from _rows(table, names if is_named else header.names, origin)
    except MissingColumn as error:
        if names:
            raise RestyleError(
                f"{path} has no header with two of the columns {', '.join(map(repr, names))}, "
                "which --column or data.pair_columns names"
            ) from error
        raise RestyleError(f"{path} has no header that names two styles: {_NEEDS_HEADER}") from error


def _rows(table: Table, names: Sequence[str], origin: Origin) -> Iterator[PairRow]:
    marker = next((place for place, name in enumerate(table.columns) if plain(name) == "split"), None)
    styles = _styles(table, names)
    origin.choose("pair_columns", styles)
    origin.columns.append(f"{table.path.name}: pairs of {' and '.join(map(repr, styles))}")
    header = {style: [table.columns[place].strip() for place in places] for style, places in styles.items()}
    for row in table.rows:
        sides = {
            style: list(dict.fromkeys(text for place in places if (text := table.prose(row, place))))
            for style, places in styles.items()
        }
        if any(sides.values()) and sides != header:  # files may have been joined end to end
            yield PairRow(sides, table.place(row), None if marker is None else _split(table, row, marker))


def _split(table: Table, row: Row, position: int) -> Split | None:
    name = folded(table.text(row, position))
    if name and name not in _SPLITS:
        raise RestyleError(f"{table.place(row)}: the split {name[:40]!r} is not train, dev or test")
    return _SPLITS.get(name)


def _styles(table: Table, names: Sequence[str]) -> dict[str, list[int]]:
    """Each style's columns: `neutral1` and `neutral2` are one style's. Ids, dates and tags are none's."""
    first = table.head(_LOOKED_AT)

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

    def is_wanted(position: int, name: str) -> bool:
        if plain(name) in map(plain, names):
            return True
        return (not names or _is_among(name, names)) and holds_sentences(position)

    columns = {p: name.strip() for p, name in enumerate(table.columns) if name.strip() and is_wanted(p, name)}
    styles: dict[str, list[int]] = {}
    spellings: dict[str, str] = {}
    for position, name in columns.items():
        styles.setdefault(spellings.setdefault(folded(_stem(name)), _stem(name)), []).append(position)
    if len(styles) == 1 and len(set(columns.values())) == 2:  # `level1` and `level2`
        styles = {name: [position] for position, name in columns.items()}
    elif not names and len(wordy := {style: at for style, at in styles.items() if is_wordy(at[0])}) == 2:
        styles = wordy
    if len(styles) != 2:
        found = ", ".join(map(repr, columns.values())) or "none"
        raise RestyleError(
            f"{table.name} must have columns of sentences in just two styles, each headed by its style's "
            f"name. Its columns of sentences are: {found}. {_CHOOSE * (len(styles) > 2)}".rstrip()
        )
    if not names and _reads_like_a_pair({style: values_at(places[0]) for style, places in styles.items()}):
        raise RestyleError(
            f"{table.name} seems to have no header, as {' and '.join(map(repr, styles))} read like a pair: "
            f"{_NEEDS_HEADER}. If those are the styles' names, give each to --column."
        )
    return styles


def _reads_like_a_pair(columns: dict[str, list[str]]) -> bool:
    """Whether two would-be names, each with the texts below it, may be texts themselves."""
    shorter, longer = sorted(map(_words, columns), key=len)
    if len(shorter) > 1 and shorter <= longer:
        return True
    for name, texts in columns.items():
        rows, words = list(map(_words, texts)), _words(name)
        if len(name.split()) > 1 and (
            median(map(len, rows)) <= 3
            or 10 * sum(not words.isdisjoint(row) for row in rows) > len(rows) + 10
        ):
            return True
    return False


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", spaced_out(folded(text))))


def _stem(name: str) -> str:
    return match[1] if (match := _NUMBERED.fullmatch(name.strip())) else name.strip()


def _is_among(name: str, names: Sequence[str]) -> bool:
    return not {plain(name), plain(_stem(name))}.isdisjoint(map(plain, names))
