"""From the `data` settings to the tables that the other stages read, and their summary."""

import hashlib
import json
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from restyle.artifacts import layout
from restyle.artifacts.schemas.corpus import CASES, STYLES, Case
from restyle.artifacts.schemas.pairs import HELD_OUT, PAIRS, Pair
from restyle.corpora.benchmarks import load_benchmark
from restyle.corpora.dataset import Dataset, balanced_subset, table_of, vocabulary_of
from restyle.corpora.directions import toward
from restyle.corpora.held_out import fingerprints_of
from restyle.corpora.labelled import load_files, raw_files
from restyle.corpora.settings import DataConfig
from restyle.errors import RestyleError
from restyle.styles.file import files_of_style
from restyle.text.fingerprints import fingerprint, marks_in
from restyle.text.languages import described, language_named
from restyle.text.languages.neutral import Language

Summary = dict[str, Any]

SUMMARY_FORMAT = 1


def load_dataset(config: DataConfig) -> Dataset:
    if config.benchmark:
        return toward(load_benchmark(config.benchmark), config.to)
    paired = raw_files(layout.RAW / config.pairs) if config.pairs else []
    if config.pairs and not paired:
        raise RestyleError(f"data.pairs: there are no files in {layout.RAW / config.pairs}")
    if style := config.style_path:
        _check_links(style)
    files = [path for path in raw_files() if not (style and path.is_relative_to(layout.RAW_STYLE))]
    return toward(load_files(files, config, paired, style), config.to)


def _check_links(style: Path) -> None:
    """Plain `dvc` has made no link to a table that the style file has only just named."""
    linked = [path for path in raw_files(layout.RAW_STYLE) if path.exists()]
    for table in files_of_style(style)[1:]:
        if not any(map(table.samefile, linked)):
            raise RestyleError(
                f"{layout.RAW_STYLE} has no link to {table}, so DVC would miss a change to it: remove any "
                "copy of it from there, and run `restyle run`, or `restyle doctor` to only make the link"
            )


def corpus_tables(
    dataset: Dataset,
    limit: int | None,
    seed: int,
    *,
    vocabulary: int | None = None,
    length: int | None = None,
) -> dict[Path, pa.Table]:
    """The limits are on the systems' training sentences, their words, and the length of a sentence."""
    train, dev = dataset.foreign or (dataset.train, dataset.dev)
    pairs, cases = dataset.pairs, (dataset.dev_cases, dataset.test_cases)
    language = language_named(dataset.language)
    if length is not None:
        train, dev = (_short_sentences(table, dataset.styles, length) for table in (train, dev))
        cases = _short_cases(cases[0], length, language), _short_cases(cases[1], length, language)
        pairs = [pair for pair in pairs if max(len(language.words(text)) for text in pair[:2]) <= length]
    if limit is not None:
        train, pairs = _limited(train, replace(dataset, pairs=pairs), limit, seed)
    held_out = sorted(fingerprints_of([*dataset.dev_cases, *dataset.test_cases], language))
    words = vocabulary_of(dataset.train if dataset.foreign else train, dataset.word_rows())
    return {
        layout.STYLES: table_of(
            ((s, s in dataset.unwanted, dataset.language) for s in dataset.styles), STYLES
        ),
        layout.VOCABULARY: words[:vocabulary],
        layout.TRAIN: train,
        layout.DEV: dev,
        layout.JUDGE_TRAIN: dataset.train,
        layout.JUDGE_DEV: dataset.dev,
        layout.DEV_CASES: table_of(cases[0], CASES),
        layout.TEST_CASES: table_of(cases[1], CASES),
        layout.GIVEN_PAIRS: table_of(pairs, PAIRS),
        layout.HELD_OUT: pa.table([held_out], schema=HELD_OUT),
    }


def _short_sentences(sentences: pa.Table, styles: Sequence[str], length: int) -> pa.Table:
    short = sentences.filter(pc.less_equal(pc.list_value_length(sentences["words"]), length))
    if lost := sorted(set(styles) - set(pc.unique(short["style"]).to_pylist())):
        raise RestyleError(f"data.length_limit: {length} leaves no training or dev sentence of {lost[0]!r}")
    return short


def _short_cases(cases: list[Case], length: int, language: Language) -> list[Case]:
    if not (short := [case for case in cases if len(language.words(case.source)) <= length]):
        raise RestyleError(f"data.length_limit: {length} leaves no dev or test case")
    return short


def _limited(train: pa.Table, dataset: Dataset, limit: int, seed: int) -> tuple[pa.Table, Sequence[Pair]]:
    """So many sentences or, where there are as many pairs, so many pairs and only their sentences."""
    firsts = list({pair.source: pair for pair in reversed(dataset.pairs)}.values())
    if len(firsts) < limit:
        return balanced_subset(train, dataset.styles, limit, seed), dataset.pairs
    pairs = random.Random(seed).sample(firsts, limit)
    marks = marks_in((text for pair in pairs for text in pair[:2]), language_named(dataset.language))
    return train.filter([fingerprint(text) in marks for text in train["text"].to_pylist()]), pairs


def data_hash(dataset: Dataset) -> str:
    # The sample has no files, so its sentences stand for it.
    identity = dataset.origin.files or dataset.train["text"].to_pylist()
    return hashlib.sha256(json.dumps(identity).encode()).hexdigest()


def summarise(benchmark: str | None, dataset: Dataset, tables: dict[Path, pa.Table]) -> Summary:
    counts = {
        path.stem: Counter(table["style"].to_pylist())
        for path, table in tables.items()
        if path not in (layout.STYLES, layout.VOCABULARY, layout.GIVEN_PAIRS, layout.HELD_OUT)
    }
    return {
        "format": SUMMARY_FORMAT,
        "name": benchmark or ", ".join(dataset.origin.files),
        "data_hash": data_hash(dataset),
        "language": dataset.language,
        "styles": list(dataset.styles),
        "targets": [style for style in dataset.styles if style not in dataset.unwanted],
        "counts": {name: {style: count[style] for style in dataset.styles} for name, count in counts.items()},
        "vocabulary": len(tables[layout.VOCABULARY]),
        "pairs": len(tables[layout.GIVEN_PAIRS]),
        "references": max(len(case.references) for case in dataset.test_cases),
        **asdict(dataset.origin),
    }


def describe(summary: Summary) -> str:
    """The summary for a terminal."""
    lines = [
        f"Data: {summary['name']}" + (" (synthetic)" if summary["synthetic"] else ""),
        *summary["columns"],
        *([f"Language: {described(code)}"] if (code := summary.get("language")) else []),
    ]
    for unit in ("rows", "sentences"):
        if fates := summary[unit]:
            parts = [f"{count:,} {fate.replace('_', ' ')}" for fate, count in fates.items() if fate != "read"]
            lines.append(f"{fates['read']:,} {unit}: {', '.join(parts)}")
    width = max(map(len, ["style", *summary["styles"]]))
    lines.append(f"  {'style':{width}} {'train':>9} {'dev':>6} {'test':>6}")
    for style in summary["styles"]:
        train, dev, test = (summary["counts"][name][style] for name in ("train", "dev", "test_cases"))
        lines.append(f"  {style:{width}} {train:9,} {dev:6,} {test:6,}")
    lines.append(
        f"Vocabulary: {summary['vocabulary']:,} words. References: {summary['references'] or 'none'}."
        + f" Pairs to train on: {summary['pairs']:,}." * bool(summary["pairs"])
    )
    if summary["targets"] != summary["styles"]:
        lines.append(f"It rewrites only into: {', '.join(summary['targets'])}.")
    return "\n".join([*lines, *(f"warning: {warning}" for warning in summary["warnings"])])
