"""From labelled rows to training and held-out sentences, accounting for every row.

A row's split depends on its own text alone, and nothing depends on the order of the rows.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

import numpy as np
import pyarrow as pa

from restyle.artifacts.schemas.corpus import SENTENCES, Case
from restyle.artifacts.schemas.pairs import Pair
from restyle.corpora.alignment import sentence_pairs
from restyle.corpora.dataset import Dataset, Origin, table_of
from restyle.corpora.deduplication import Fate, deduplicated
from restyle.corpora.records import MOST_STYLES, Labels, Record, Split, label_key, split_of
from restyle.corpora.settings import DataConfig
from restyle.corpora.word_rows import RowCounter
from restyle.errors import RestyleError
from restyle.results import MAX_CHARACTERS
from restyle.text.fingerprints import folded, hash_of
from restyle.text.languages import language_named
from restyle.text.languages.neutral import Language
from restyle.text.sentences import sentences_of
from restyle.text.view import View
from restyle.text.words import MAX_WORDS

FEWEST_ROWS = 100  # of a style
ADVISED_ROWS = 2000
# Shared equally among the styles. Every system rewrites and is judged on these, so they must not grow.
MOST_DEV_SENTENCES = 4000
MOST_TEST_CASES = 1000


class TooLittle(RestyleError):
    """The rows may still do for a small start."""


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


def split_records(records: Iterable[Record], origin: Origin, config: DataConfig) -> Dataset:
    labels, counter, language = Labels(config.style_names), RowCounter(), language_named(config.language)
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
    label, row, split, key = (pieces[name].to_numpy() for name in ("label", "row", "split", "key"))
    # A benchmark's files are pinned, order and all, and its test set must stay as it is.
    fate = deduplicated(pieces, in_file_order=bool(config.benchmark))

    starts = np.flatnonzero(np.diff(row, prepend=-1))
    row_fate = np.minimum.reduceat(fate, starts)
    origin.rows = _tally(row_fate, list(Fate))
    origin.sentences = _tally(fate[fate < Fate.NO_LABEL], list(Fate)[: Fate.NO_LABEL])
    kept_rows = np.bincount(label[starts][row_fate == Fate.KEPT], minlength=len(labels.ids))
    has_pairs = any(record.is_paired for record in referenced.values())
    origin.warnings += [] if config.small_start else _check_sizes(kept_rows, labels, origin.rows, has_pairs)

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
        advice = (
            f"mark some as {part} in the column `split`, or remove that column"
            if any(record.is_marked for record in referenced.values())
            else "a text's hash decides its split, so these seem to be one split of an earlier corpus. "
            "Give its other rows too, or mark pairs as train, dev and test in a column `split`"
        )
        raise RestyleError(f"no row is left for {part}: {advice}")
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
    labels: Labels,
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
        if len(text) > MAX_CHARACTERS:
            yield "", (), label, row, 0, Fate.TOO_LONG, 0, 0
            continue
        split = split_of(text) if record.split is None else record.split
        if has_markup:
            record = _without_markup(record)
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
            fate = Fate.TOO_LONG if len(tokens) > MAX_WORDS else Fate.KEPT
            # The two sides of a pair may differ in nothing but their letter case.
            key = hash_of(folded(sentence) if record.split is None else sentence)
            yield sentence, [token.word for token in tokens], label, row, split, fate, key, rank


def _without_markup(record: Record) -> Record:
    """As a model reads a text that it is to rewrite."""
    references = (View.of(text).text.strip() for text in record.references if len(text) <= MAX_CHARACTERS)
    return record._replace(text=View.of(record.text).text, references=list(filter(None, references)))


def _too_many(labels: Labels, records: Iterator[Record]) -> RestyleError:
    for record in islice(records, 10_000):  # enough to tell which are common
        if record.label.strip():
            labels.add(record)
    return RestyleError(
        f"the data has more than {MOST_STYLES} labels; the commonest so far are {labels.commonest()}. "
        "Merge some with --label-as, or choose another column with --label."
    )


def _tally(fates: np.ndarray, kinds: Sequence[Fate]) -> dict[str, int]:
    return {"read": len(fates)} | {kind.name.lower(): int((fates == kind).sum()) for kind in kinds}


def _check_sizes(kept: np.ndarray, labels: Labels, rows: dict[str, int], has_pairs: bool) -> list[str]:
    """Refuse a style that is too small to learn, and return warnings about the rest."""
    fewest, most = int(kept.argmin()), int(kept.argmax())
    if kept[fewest] < FEWEST_ROWS:
        raise TooLittle(
            f"the style {labels.names[fewest]!r} (first at {labels.first_places[fewest]}) has {kept[fewest]} "
            f"usable rows of {labels.spellings[fewest].total():,}, and needs {FEWEST_ROWS}. "
            "Add rows or correct the label; duplicate, conflicting and over-long sentences do not count."
        )
    warnings = []
    if rows["kept"] < ADVISED_ROWS and not has_pairs:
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
