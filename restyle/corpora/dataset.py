"""A corpus on its way from any source to the tables in `data/corpus`."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from restyle.artifacts.schemas.corpus import SENTENCES, VOCABULARY, Case
from restyle.artifacts.schemas.pairs import Pair
from restyle.corpora.word_rows import benchmark_rows
from restyle.styles.guide import StyleGuide

_ROWS_AT_A_TIME = 20_000
_MOST_WORDS = 30_000  # bounds the networks' output layers


class Sentence(NamedTuple):
    text: str
    words: Sequence[str]
    style: str


@dataclass
class Origin:
    """Where a corpus came from and what became of its rows, for the summary."""

    files: dict[str, str] = field(default_factory=dict)  # name: SHA-256
    synthetic: bool = False
    official_training_files: bool | None = None  # None when nothing is official
    columns: list[str] = field(default_factory=list)  # how each file was read, in words
    chosen: dict[str, list[str]] = field(default_factory=dict)  # the columns read, by their key under `data`
    rows: dict[str, int] | None = None
    sentences: dict[str, int] | None = None
    warnings: list[str] = field(default_factory=list)

    def choose(self, setting: str, names: Iterable[str]) -> None:
        if chosen := list(dict.fromkeys([*self.chosen.get(setting, ()), *map(str.strip, names)])):
            self.chosen[setting] = chosen


@dataclass
class Dataset:
    styles: tuple[str, ...]
    train: pa.Table
    dev: pa.Table
    dev_cases: list[Case]
    test_cases: list[Case]
    origin: Origin
    # The training and dev sentences of another corpus, when the systems are to learn from those instead.
    foreign: tuple[pa.Table, pa.Table] | None = None
    unwanted: tuple[str, ...] = ()  # styles that nothing is to be rewritten into
    pairs: Sequence[Pair] = ()  # to train on
    language: str | None = None  # its code, if it has been named
    counted_rows: Mapping[str, int] | None = None  # of each word, if the data came as rows
    guide: StyleGuide | None = None  # the style file, less its held-out examples

    def word_rows(self) -> Mapping[str, int]:
        return benchmark_rows(self.train) if self.counted_rows is None else self.counted_rows


def table_of(rows: Iterable[tuple], schema: pa.Schema) -> pa.Table:
    """Tuples in the schema's order, packed a batch at a time so that few are ever Python objects."""
    remaining, batches = iter(rows), []
    while batch := list(islice(remaining, _ROWS_AT_A_TIME)):
        batches.append(pa.record_batch(list(zip(*batch, strict=True)), schema=schema))
    return pa.Table.from_batches(batches, schema)


def sentence_table(sentences: Iterable[Sentence]) -> pa.Table:
    return table_of(sentences, SENTENCES)


def in_one_style(sentences: Iterable[Sentence], key: Callable[[str], Hashable]) -> list[Sentence]:
    """The first sentence with each key, unless that occurs in two styles and so shows neither."""
    found: dict[Hashable, dict[str, Sentence]] = {}
    for sentence in sentences:
        found.setdefault(key(sentence.text), {}).setdefault(sentence.style, sentence)
    return [sentence for by_style in found.values() if len(by_style) == 1 for sentence in by_style.values()]


def opposite_cases(sentences: pa.Table, styles: Sequence[str]) -> list[Case]:
    """Each sentence of a corpus with two styles, to be turned into the other."""
    pairs = zip(sentences["text"].to_pylist(), sentences["style"].to_pylist(), strict=True)
    return [Case(text, style, styles[1 - styles.index(style)]) for text, style in pairs]


def vocabulary_of(sentences: pa.Table, word_rows: Mapping[str, int]) -> pa.Table:
    """Commonest first. A small corpus cannot afford to lose as many rare words as a large one."""
    least = 5 if len(sentences) >= 100_000 else 3 if len(sentences) >= 30_000 else 2
    counts = pc.value_counts(pc.list_flatten(sentences["words"]))
    rows = [word_rows.get(word, 0) for word in counts.field("values").to_pylist()]
    table = pa.table([counts.field("values"), counts.field("counts"), rows], schema=VOCABULARY)
    common = table.filter(pc.greater_equal(table["count"], least))
    return common.sort_by([("count", "descending"), ("word", "ascending")])[:_MOST_WORDS]


def balanced_subset(sentences: pa.Table, styles: Sequence[str], size: int, seed: int) -> pa.Table:
    """`size` sentences in their order, shared equally among the styles as far as each has enough."""
    random = np.random.default_rng(seed)
    ids = pc.index_in(sentences["style"], pa.array(styles)).to_numpy()
    smallest_first = sorted((np.flatnonzero(ids == style) for style in range(len(styles))), key=len)
    chosen = np.zeros(len(sentences), bool)
    for done, rows in enumerate(smallest_first):
        share = (size - chosen.sum()) // (len(styles) - done)
        chosen[random.permutation(rows)[:share]] = True
    return sentences.filter(chosen)
