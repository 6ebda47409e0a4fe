"""Users' pairs as records, with both sides of a pair in one split."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from restyle.corpora.dataset import Origin
from restyle.corpora.pair_tables import read_pair_rows
from restyle.corpora.records import Record, Split, split_of
from restyle.corpora.settings import DataConfig
from restyle.errors import RestyleError
from restyle.text.fingerprints import fingerprint


def pair_records(
    files: Sequence[Path],
    origin: Origin,
    config: DataConfig,
    *,
    has_rows: bool = False,
    fewest_to_split: int = 0,
) -> list[Record]:
    """A record for each text, with the other side as its references. All of a row's have one split.

    `has_rows` says that there is other data to hold out.
    """
    rows = [row for path in files for row in read_pair_rows(path, config, origin)]
    if lone := [row for row in rows if not all(row.sides.values())]:
        origin.warnings.append(f"{len(lone):,} pairs lack a side, and count as rows; see {lone[0].place}")
    if rows and len(lone) == len(rows):
        raise RestyleError(f"{files[0]} has no row with a text in both styles")
    stated = {row.split for row in rows}
    lacking = set() if has_rows or None in stated else {Split.DEV, Split.TEST} - stated
    if lacking == {Split.DEV}:
        origin.warnings.append("no pair is marked dev, so a tenth of those marked train serve for tuning")
    elif lacking == {Split.TEST}:
        origin.warnings.append("no pair is marked test, so half of those marked dev serve for testing")
    records = []
    for sides, place, split in rows:
        first, is_marked = next(chain(*sides.values())), split is not None
        if split is None:
            split = split_of(first) if len(rows) >= fewest_to_split else Split.TRAIN
        elif split == Split.TRAIN and lacking == {Split.DEV}:
            split, is_marked = Split.DEV if split_of(first) == Split.DEV else Split.TRAIN, False
        elif split == Split.DEV and lacking == {Split.TEST} and fingerprint(first) % 2:
            split = Split.TEST
        for style, target in (sides, reversed(sides)):
            for number, text in enumerate(sides[style]):
                is_case = number == 0 or split == Split.TRAIN
                references = sides[target] if is_case else ()
                records.append(Record(text, style, place, references, target, split, True, is_marked))
    return records


def beside_pairs(rows: Iterator[Record], pairs: Sequence[Record]) -> Iterator[Record]:
    """The pairs' records, and then the rows. A row that is a side of a pair goes where that pair does."""
    held_out_last = sorted(pairs, key=lambda record: record.split or 0, reverse=True)
    splits = {fingerprint(record.text): record.split for record in held_out_last}
    yield from pairs
    for row in rows:
        yield row._replace(split=splits.get(fingerprint(row.text), row.split)) if splits else row
