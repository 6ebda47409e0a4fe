"""A corpus with too few labels to learn from alone: a few examples, or only texts and a description."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from restyle.corpora.dataset import Dataset, Origin
from restyle.corpora.held_out import without_held_out
from restyle.corpora.paired import beside_pairs, pair_records
from restyle.corpora.records import Record, Split, label_key, split_of
from restyle.corpora.settings import DataConfig
from restyle.corpora.splitting import FEWEST_ROWS, split_records
from restyle.corpora.style_examples import with_examples, with_guide
from restyle.styles.guide import StyleGuide
from restyle.text.fingerprints import fingerprint


def small_start(
    rows: list[Record], paired: Sequence[Path], data: DataConfig, origin: Origin, guide: StyleGuide | None
) -> Dataset:
    config = data.small_start
    assert config is not None
    known, home = {label_key(style): style for style in config.styles}, config.unlabelled
    rows = [row._replace(label=known.get(label_key(row.label), "")) for row in rows]
    counts = Counter(label_key(row.label) for row in rows if row.text.strip())
    # Where other texts can be held out, a style's few examples are too precious for that.
    has_spare = max(counts.values(), default=0) >= FEWEST_ROWS
    fewest = FEWEST_ROWS if has_spare else 0
    pairs = pair_records(paired, origin, data, has_rows=bool(rows), fewest_to_split=fewest)
    if guide:
        pairs, rows = with_examples(guide, home, pairs, rows)
    labelled = {fingerprint(record.text) for record in (*pairs, *rows) if record.label}

    def placed(row: Record) -> Record:
        if not row.label:
            return row if fingerprint(row.text) in labelled else row._replace(label=home, references=())
        is_scarce = has_spare and counts[label_key(row.label)] < FEWEST_ROWS
        return row._replace(split=Split.TRAIN) if is_scarce else row

    records = list(beside_pairs(map(placed, rows), pairs))
    if counts[""]:
        origin.columns.append(f"{counts['']:,} texts have no style's label, and count as {home!r}")
    records = records if has_spare else _some_held_out(records)
    dataset = without_held_out(split_records(records, origin, data))
    return with_guide(dataset, guide) if guide else dataset


def _some_held_out(records: list[Record]) -> list[Record]:
    """Of twenty rows, a hash often leaves none for dev or for test. The sides of a pair share their place."""
    usable = sorted(
        (record for record in records if record.text.strip() and record.label.strip()),
        key=lambda record: fingerprint(record.text),
    )
    splits = {
        record.place: split_of(record.text) if record.split is None else record.split for record in usable
    }
    marked = {record.place for record in usable if record.is_marked}
    moved = {}
    for label in dict.fromkeys(label_key(record.label) for record in usable):
        places = list(dict.fromkeys(record.place for record in usable if label_key(record.label) == label))
        for part in (Split.TEST, Split.DEV):
            spare = [place for place in places if splits[place] == Split.TRAIN and place not in marked]
            if len(spare) > 1 and all(splits[place] != part for place in places):
                splits[spare[0]] = moved[spare[0]] = part
    return [record._replace(split=moved.get(record.place, record.split)) for record in records]
