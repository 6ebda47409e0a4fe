"""Keeping what a system is tested on out of what it learns from."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import pyarrow as pa

from restyle.artifacts.schemas.corpus import Case
from restyle.corpora.dataset import Dataset
from restyle.text.fingerprints import fingerprint, marks_in, touches
from restyle.text.languages import language_named
from restyle.text.languages.neutral import Language

_MOST_USES = 3  # of a sentence among the pairs; one with more is a stock phrase, such as a greeting


def fingerprints_of(cases: Iterable[Case], language: Language) -> set[int]:
    return marks_in((text for case in cases for text in (case.source, *case.references)), language)


def without_held_out(dataset: Dataset) -> Dataset:
    """A reference may also be a row, or a side of another pair. It then stays only where it is held out."""
    cases, language = [*dataset.dev_cases, *dataset.test_cases], language_named(dataset.language)
    distinct = {frozenset([pair[:4], pair.turned_round()[:4]]): pair for pair in reversed(dataset.pairs)}
    once = set(distinct.values())
    marks = {pair: marks_in(pair[:2], language) for pair in once}
    uses = Counter(mark for mark, _ in {(mark, pair.source) for pair in once for mark in marks[pair]})
    held_out = fingerprints_of(cases, language) if once else set()
    distinctive = {mark for mark in held_out if uses[mark] <= _MOST_USES}
    unseen = {pair for pair in once if held_out.isdisjoint(map(fingerprint, pair[:2]))}
    pairs = [
        pair for pair in dict.fromkeys(dataset.pairs) if pair in unseen and not distinctive & marks[pair]
    ]
    train = _without(dataset.train, cases, language)
    dev = _without(dataset.dev, dataset.test_cases, language)
    if (rows := len(dataset.train) - len(train)) or len(once) > len(pairs):
        dataset.origin.warnings.append(
            f"{rows:,} sentences and {len(once) - len(pairs):,} pairs are left out of training, "
            "since they are also held out or are a held-out sentence's reference"
        )
    return replace(dataset, train=train, dev=dev, pairs=pairs)


def _without(sentences: pa.Table, cases: Iterable[Case], language: Language) -> pa.Table:
    if not (marks := fingerprints_of((case for case in cases if case.references), language)):
        return sentences
    kept = [not touches([text], marks, language) for text in sentences["text"].to_pylist()]
    return sentences.filter(pa.array(kept, pa.bool_()))
