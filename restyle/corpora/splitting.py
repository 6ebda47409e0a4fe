"""From labelled rows to training and held-out sentences, accounting for every row.

A row's split depends on its own text alone, and nothing depends on the order of the rows.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from restyle.artifacts.schemas.corpus import SENTENCES, Case
from restyle.artifacts.schemas.pairs import Pair
from restyle.corpora.alignment import sentence_pairs
from restyle.corpora.dataset import Dataset, Origin, table_of
from restyle.corpora.settings import DataConfig
from restyle.corpora.word_rows import RowCounter
from restyle.errors import RestyleError
from restyle.text.fingerprints import fingerprint, folded, hash_of
from restyle.text.languages import language_named
from restyle.text.languages.neutral import Language
from restyle.text.sentences import sentences_of
from restyle.text.view import View

MOST_TOKENS = 64  # in a sentence
MOST_CHARACTERS = 100_000  # in a row
MOST_STYLES = 10
FEWEST_ROWS = 100  # of a style
ADVISED_ROWS = 2000
# Shared equally among the styles. Every system rewrites and is judged on these, so they must not grow.
MOST_DEV_SENTENCES = 4000
MOST_TEST_CASES = 1000


class TooLittle(RestyleError):
    """The rows may still do for a small start."""


class Split(IntEnum):
    TEST = 0
    DEV = 1
    TRAIN = 2


class Record(NamedTuple):
    text: str
    label: str
    place: str
    references: Sequence[str] = ()
    target: str = ""  # the label of the references
    split: Split | None = None  # its pair's, if it is one side of a pair
    is_paired: bool = False  # so that its references are to learn from, and not only to score by
    is_marked: bool = False  # the user has said which split it is in


class Fate(IntEnum):
    """What became of a sentence. A row's fate is the first of its sentences' fates in this order."""

    KEPT = 0
    CONFLICTING_LABEL = 1
    DUPLICATE = 2
    TOO_LONG = 3
    NO_LABEL = 4
    EMPTY = 5


_PIECES = pa.schema(
    [
        *list(SENTENCES)[:2],
        ("label", pa.int8()),
        ("row", pa.int64()),
        ("split", pa.int8()),
        ("fate", pa.int8()),
        ("key", pa.uint64()),
        ("rank", pa.uint64()),  # its row's, among those that have the same sentence
    ]
)


def split_of(text: str) -> Split:
    """A tenth each for test and dev."""
    return Split(min(fingerprint(text) % 10, Split.TRAIN))


def label_key(label: str) -> str:
    """A column with gaps often comes back from pandas or a spreadsheet with `1.0` for `1`."""
    key = folded(label)
    return key[:-2] if key.endswith(".0") and key[:-2].lstrip("-").isdigit() else key


class _Labels:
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


def split_records(records: Iterable[Record], origin: Origin, config: DataConfig) -> Dataset:
    labels, counter, language = _Labels(config.style_names), RowCounter(), language_named(config.language)
    referenced: dict[int, Record] = {}
    pieces = table_of(
        _pieces(iter(records), labels, referenced, counter, language, has_markup=not config.benchmark),
        _PIECES,
    )
    for style in config.small_start.styles if config.small_start else ():  # they may have no rows
        if label_key(style) not in labels.ids and labels.add(Record("", style, "")) >= MOST_STYLES:
            raise RestyleError(f"there may be at most {MOST_STYLES} styles")
    if len(labels.ids) < 2:
        found = f"only the label {labels.commonest()}" if labels.ids else "no labelled text"
        raise TooLittle(f"the data has {found}: give rows of two styles or more, or one text file a style")
    label, row, split, fate, key, rank = (pieces[name].to_numpy().copy() for name in _PIECES.names[2:])
    repeats = _repeats(key, fate)
    if not config.benchmark:  # whose files are pinned, order and all, and whose test set must stay
        repeats = _by_precedence(repeats, pieces["text"], split, rank)
    _mark_repeats(repeats, fate, key, label)

    starts = np.flatnonzero(np.diff(row, prepend=-1))
    row_fate = np.minimum.reduceat(fate, starts)
    origin.rows = _tally(row_fate, list(Fate))
    origin.sentences = _tally(fate[fate < Fate.NO_LABEL], list(Fate)[: Fate.NO_LABEL])
    kept_rows = np.bincount(label[starts][row_fate == Fate.KEPT], minlength=len(labels.ids))
    origin.warnings += _check_sizes(kept_rows, labels, origin.rows) if not config.small_start else []

    names = labels.names
    styles = tuple(sorted(names, key=str.casefold))
    sentences = pieces.select(["text", "words"]).append_column("style", pa.array(names).take(label))
    # A reference rewrites a whole row, which is then one case, unless a part of it was dropped.
    # The sides of a pair often share a sentence, so there only one that is too long counts as dropped.
    worst, places = np.maximum.reduceat(fate, starts)[row], np.arange(len(row))
    is_paired = np.isin(row, [number for number, record in referenced.items() if record.is_paired])
    whole = np.isin(row, list(referenced)) & np.where(is_paired, worst < Fate.TOO_LONG, worst == Fate.KEPT)
    first_kept = np.minimum.reduceat(np.where(fate == Fate.KEPT, places, len(row)), starts)
    opens_case = ~whole | (places == first_kept[row])

    def held_out(eligible: np.ndarray, most: int) -> list[int]:
        """Style by style, those with references first and then by hash, so the choice is stable too."""
        chosen: list[int] = []
        for style in styles:
            found = np.flatnonzero(eligible & (fate == Fate.KEPT) & (label == names.index(style)))
            chosen += sorted(found[np.lexsort((key[found], ~whole[found]))][: most // len(styles)].tolist())
        return chosen

    def cases(which: Split, most: int) -> list[Case]:
        made = []
        for index in held_out((split == which) & opens_case, most):
            style = names[label[index]]
            others = [other for other in styles if other != style]
            source, target = sentences["text"][index].as_py(), others[int(key[index]) % len(others)]
            record = referenced[row[index]] if whole[index] else None
            made.append(_referenced_case(record, style, others) if record else Case(source, style, target))
        return made

    in_dev = np.isin(places, held_out(split == Split.DEV, MOST_DEV_SENTENCES))
    train, dev = sentences.filter((split == Split.TRAIN) & (fate == Fate.KEPT)), sentences.filter(in_dev)
    dev_cases, test_cases = cases(Split.DEV, MOST_DEV_SENTENCES), cases(Split.TEST, MOST_TEST_CASES)
    if not (len(train) and dev_cases and test_cases):
        part = "train" if not len(train) else "test" if dev_cases else "dev"
        raise RestyleError(
            f"no row is left for {part}: mark some as {part} in the column `split`, or remove that column"
        )
    pairs = [
        pair
        for number, record in referenced.items()
        if record.is_paired and split[starts[number]] == Split.TRAIN
        for pair in _pairs_of(record, names[label[starts[number]]], styles)
    ]
    pairs = sentence_pairs(pairs, language, origin)
    return Dataset(
        styles,
        train,
        dev,
        dev_cases,
        test_cases,
        origin,
        pairs=pairs,
        language=config.language,
        counted_rows=counter.counts(),
    )


def _pieces(
    records: Iterator[Record],
    labels: _Labels,
    referenced: dict[int, Record],
    counter: RowCounter,
    language: Language,
    *,
    has_markup: bool,
) -> Iterator[tuple]:
    """Rows of _PIECES: one a sentence, or one for a record that has none to give."""
    for row, record in enumerate(records):
        text = record.text
        if not text.strip() or not record.label.strip():
            yield "", (), 0, row, 0, Fate.NO_LABEL if text.strip() else Fate.EMPTY, 0, 0
            continue
        if (label := labels.add(record)) >= MOST_STYLES:
            raise _too_many(labels, records)
        if len(text) > MOST_CHARACTERS:
            yield "", (), label, row, 0, Fate.TOO_LONG, 0, 0
            continue
        split = split_of(text) if record.split is None else record.split
        if has_markup:
            record = _as_read(record)
        if not (text := record.text).strip():
            yield "", (), label, row, 0, Fate.EMPTY, 0, 0
            continue
        if record.references:
            referenced[row] = record
        # Rows with references come first.
        rank = hash_of("\n".join([text, *record.references])) >> 1 | (not record.references) << 63
        sentences = list(sentences_of(text, language))
        counter.add(record.place, text, chain(*sentences))
        for tokens in sentences:
            sentence = text[tokens[0].start : tokens[-1].end]
            fate = Fate.TOO_LONG if len(tokens) > MOST_TOKENS else Fate.KEPT
            # The two sides of a pair may differ in nothing but their letter case.
            key = hash_of(folded(sentence) if record.split is None else sentence)
            yield sentence, [token.word for token in tokens], label, row, split, fate, key, rank


def _as_read(record: Record) -> Record:
    """As a model is shown a text that it is to rewrite."""
    references = (View.of(text).text.strip() for text in record.references if len(text) <= MOST_CHARACTERS)
    return record._replace(text=View.of(record.text).text, references=list(filter(None, references)))


def _too_many(labels: _Labels, records: Iterator[Record]) -> RestyleError:
    for record in islice(records, 10_000):  # enough to tell which are common
        if record.label.strip():
            labels.add(record)
    return RestyleError(
        f"the data has more than {MOST_STYLES} labels; the commonest so far are {labels.commonest()}. "
        "Merge some with --label-as, or choose another column with --label."
    )


def _repeats(key: np.ndarray, fate: np.ndarray) -> np.ndarray:
    """The places of the sentences that occur more than once."""
    usable = np.flatnonzero(fate == Fate.KEPT)
    _, group, counts = np.unique(key[usable], return_inverse=True, return_counts=True)
    return usable[counts[group] > 1]


def _by_precedence(
    repeats: np.ndarray, texts: pa.ChunkedArray, split: np.ndarray, rank: np.ndarray
) -> np.ndarray:
    """A sentence that rows of several splits share stays in the one that its own hash gives, if it is there.

    So it keeps its split in any order of the rows, and only a new row that repeats it can move it.
    """
    encoded = texts.take(repeats).combine_chunks().dictionary_encode()
    hashed = np.array([split_of(text) for text in encoded.dictionary.to_pylist()])[encoded.indices.to_numpy()]
    return repeats[np.lexsort((rank[repeats], split[repeats], split[repeats] != hashed))]


def _mark_repeats(repeats: np.ndarray, fate: np.ndarray, key: np.ndarray, label: np.ndarray) -> None:
    """Keep the first of equal sentences, or none of them if their labels differ."""
    _, first, group = np.unique(key[repeats], return_index=True, return_inverse=True)
    original = repeats[first][group]
    fate[repeats[original != repeats]] = Fate.DUPLICATE
    fate[repeats[np.isin(group, group[label[original] != label[repeats]])]] = Fate.CONFLICTING_LABEL


def _tally(fates: np.ndarray, kinds: Sequence[Fate]) -> dict[str, int]:
    return {"read": len(fates)} | {kind.name.lower(): int((fates == kind).sum()) for kind in kinds}


def _check_sizes(kept: np.ndarray, labels: _Labels, rows: dict[str, int]) -> list[str]:
    """Refuse a style that is too small to learn, and return warnings about the rest."""
    fewest, most = int(kept.argmin()), int(kept.argmax())
    if kept[fewest] < FEWEST_ROWS:
        raise TooLittle(
            f"the style {labels.names[fewest]!r} (first at {labels.first_places[fewest]}) has {kept[fewest]} "
            f"usable rows of {labels.spellings[fewest].total():,}, and needs {FEWEST_ROWS}. "
            "Add rows or correct the label; duplicate, conflicting and over-long sentences do not count."
        )
    warnings = []
    if rows["kept"] < ADVISED_ROWS:
        warnings.append(f"only {rows['kept']:,} rows were kept; rewrites are poor below {ADVISED_ROWS:,}")
    if kept[most] > 10 * kept[fewest]:
        warnings.append(f"{labels.names[most]!r} has over ten times the rows of {labels.names[fewest]!r}")
    if rows["no_label"]:
        warnings.append(f"{rows['no_label']:,} rows have a text but no label, and were left out")
    return warnings


def _targets(record: Record, others: Sequence[str]) -> list[str]:
    return [other for other in others if len(others) == 1 or label_key(other) == label_key(record.target)]


def _pairs_of(record: Record, style: str, styles: Sequence[str]) -> list[Pair]:
    targets = _targets(record, [other for other in styles if other != style])
    return [
        Pair(record.text.strip(), text, style, target) for target in targets for text in record.references
    ]


def _referenced_case(record: Record, style: str, others: Sequence[str]) -> Case:
    if not (targets := _targets(record, others)):
        raise RestyleError(
            f"{record.place} has a reference, but does not say in which style: "
            f"put one of {', '.join(others)} in a column named target"
        )
    return Case(record.text.strip(), style, targets[0], record.references)
