"""Keeping what a system is tested on out of what it learns from."""

from collections.abc import Iterable, Set
from dataclasses import replace

import pyarrow as pa

from restyle.corpora.dataset import Dataset
from restyle.corpora.fingerprints import fingerprint, marks_of, touches
from restyle.workspace.schemas.corpus import Case


def fingerprints_of(cases: Iterable[Case]) -> set[int]:
    return {mark for case in cases for text in (case.source, *case.references) for mark in marks_of(text)}


def without_held_out(dataset: Dataset) -> Dataset:
    """A reference may also be a row, or a side of another pair. It then stays only where it is held out."""
    cases = [*dataset.dev_cases, *dataset.test_cases]
    held_out = fingerprints_of(cases)
    distinct = {frozenset([pair[:4], pair.turned_round()[:4]]): pair for pair in reversed(dataset.pairs)}
    once = set(distinct.values())
    pairs = [
        pair for pair in dict.fromkeys(dataset.pairs) if pair in once and not touches(pair[:2], held_out)
    ]
    train = _without(dataset.train, fingerprints_of(case for case in cases if case.references))
    dev = _without(dataset.dev, fingerprints_of(case for case in dataset.test_cases if case.references))
    if (rows := len(dataset.train) - len(train)) or len(once) > len(pairs):
        dataset.origin.warnings.append(
            f"{rows:,} sentences and {len(once) - len(pairs):,} pairs are left out of training, "
            "since they are also held out or are a held-out sentence's reference"
        )
    return replace(dataset, train=train, dev=dev, pairs=pairs)


def _without(sentences: pa.Table, marks: Set[int]) -> pa.Table:
    if not marks:
        return sentences
    kept = [fingerprint(text) not in marks for text in sentences["text"].to_pylist()]
    return sentences.filter(pa.array(kept, pa.bool_()))
