"""A corpus with too few labels to learn from alone: a few examples, or only texts and a description."""

import difflib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from restyle.corpora.dataset import Dataset, Origin
from restyle.corpora.directions import toward
from restyle.corpora.fingerprints import fingerprint
from restyle.corpora.held_out import without_held_out
from restyle.corpora.paired import beside_pairs, pair_records
from restyle.corpora.splitting import FEWEST_ROWS, Record, Split, label_key, split_of, split_records
from restyle.errors import RestyleError
from restyle.text.styles import ORIGINAL

FEWEST_EXAMPLES = 10  # of a style that is not named as a target


def small_start(rows: list[Record], paired: Sequence[Path], to: Sequence[str], origin: Origin) -> Dataset:
    """A style in `to` needs no rows. Texts with no label are there to be rewritten."""
    counts = Counter(label_key(row.label) for row in rows if row.text.strip())
    has_spare = any(
        count >= FEWEST_ROWS for label, count in counts.items() if [label] != [*map(label_key, to)]
    )
    pairs = pair_records(paired, origin, FEWEST_ROWS if has_spare else 0)
    counts.update(label_key(record.label) for record in pairs)
    labels, wanted = counts.keys() - {""}, set(map(label_key, to))
    _check_labels([*pairs, *rows], counts, wanted)

    unwanted = labels - wanted if wanted else set()
    home = (
        next(own.label for own in (*pairs, *rows) if label_key(own.label) in unwanted)
        if len(unwanted) == 1
        else ORIGINAL
    )
    if counts[""] and home == ORIGINAL and ORIGINAL in wanted:
        raise RestyleError(f"texts with no label are called {ORIGINAL!r}: give the style another name")
    labelled = {fingerprint(record.text) for record in (*pairs, *rows) if record.label.strip()}

    def placed(row: Record) -> Record:
        if not row.label.strip():
            return row if fingerprint(row.text) in labelled else row._replace(label=home, references=())
        # Where other texts can be held out, a style's few examples are too precious for that.
        is_precious = has_spare and counts[label_key(row.label)] < FEWEST_ROWS
        return row._replace(split=Split.TRAIN) if is_precious else row

    records = list(beside_pairs(map(placed, rows), pairs))
    rowless = [style for style in to if label_key(style) not in labels]
    dataset = without_held_out(
        split_records(records if has_spare else _some_held_out(records), origin, rowless)
    )
    if counts[""]:
        origin.columns.append(f"{counts['']:,} texts with no label count as {home!r}")
    return toward(dataset, to or [style for style in dataset.styles if label_key(style) in labels])


def _check_labels(records: Sequence[Record], counts: Counter[str], wanted: set[str]) -> None:
    labels = counts.keys() - {""}
    for style in wanted - labels:
        unlike = (
            label for label in labels if not (style.endswith(label) or label.endswith(style))
        )  # `impolite`
        if close := difflib.get_close_matches(style, list(unlike), n=1, cutoff=0.85):
            raise RestyleError(f"the data has no style {style!r}; did you mean {close[0]!r}?")
    for record in records:
        label = label_key(record.label)
        if record.text.strip() and label and label not in wanted and counts[label] < FEWEST_EXAMPLES:
            raise RestyleError(
                f"the style {record.label.strip()!r} (first at {record.place}) has {counts[label]} rows, "
                f"and needs {FEWEST_EXAMPLES}. Add rows, correct the label, or --describe it."
            )


def _some_held_out(records: list[Record]) -> list[Record]:
    """Of twenty rows, a hash often leaves none for dev or for test. The sides of a pair share their place."""
    usable = sorted(
        (own for own in records if own.text.strip() and own.label.strip()),
        key=lambda own: fingerprint(own.text),
    )
    splits = {own.place: split_of(own.text) if own.split is None else own.split for own in usable}
    moved = {}
    for label in dict.fromkeys(label_key(own.label) for own in usable):
        places = list(dict.fromkeys(own.place for own in usable if label_key(own.label) == label))
        for part in (Split.TEST, Split.DEV):
            spare = [place for place in places if splits[place] == Split.TRAIN]
            if len(spare) > 1 and all(splits[place] != part for place in places):
                splits[spare[0]] = moved[spare[0]] = part
    return [own._replace(split=moved.get(own.place, own.split)) for own in records]
