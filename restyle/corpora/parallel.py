"""The public corpora that come as pairs."""

import re
from collections.abc import Iterable, Sequence

import pyarrow as pa

from restyle.artifacts.schemas.corpus import Case
from restyle.artifacts.schemas.pairs import Pair
from restyle.corpora.dataset import Dataset, Origin, Sentence, sentence_table
from restyle.corpora.held_out import without_held_out
from restyle.corpora.public_files import columns_of, noted
from restyle.corpora.records import Split, split_of
from restyle.corpora.splitting import MOST_TEST_CASES
from restyle.files.columns import TEXT
from restyle.files.rows import open_table
from restyle.text.fingerprints import fingerprint
from restyle.text.tokens import words
from restyle.text.words import MAX_WORDS

SHAKESPEARE_SYSTEMS = {
    "published-dlsm": "dlsm",
    "published-drg": "transforming_drg",
    "published-strap": "strap_p0.0",
    "published-strap-sampled": "strap_p0.6",
    "published-unmt": "unmt",
}

_DETOX, _AGES = ("toxic", "neutral"), ("modern", "original")
# Only ParaDetox's toxic side is in lower case and has `don 't`. Either would pass for a style.
_SPLIT_CONTRACTION = re.compile(r"(?<=\w) '(?=(?:t|s|m|d|re|ve|ll)\b)")


def paradetox() -> Dataset:
    origin = Origin()
    test, dev, train = (
        [Case(_normalised(case.source), *_DETOX, list(map(_normalised, case.references))) for case in cases]
        for cases in _paradetox_splits(origin)
    )
    pairs, dev_pairs = (
        [Pair(case.source, text, *_DETOX) for case in cases for text in case.references]
        for cases in (train, dev)
    )
    tables = _sides(pairs), _sides(dev_pairs)
    return without_held_out(
        Dataset(_DETOX, *tables, dev, test[:MOST_TEST_CASES], origin, None, _DETOX[:1], pairs)
    )


def paradetox_unpaired() -> Dataset:
    """Each pair gives its toxic side or its neutral side."""
    origin = Origin()
    test, dev, train = _paradetox_splits(origin)
    held_out = {fingerprint(text) for pair in dev + test for text in (pair.source, *pair.references)}
    tables = _unpaired(train, held_out), _unpaired(dev, set())
    return Dataset(_DETOX, *tables, dev, test[:MOST_TEST_CASES], origin)


def shakespeare() -> Dataset:
    origin = Origin()
    train, dev, test = (
        [
            Pair(source, output, *_AGES)
            for source, output in zip(*columns_of(f"shakespeare/{name}", [*_AGES], origin), strict=True)
        ]
        for name in ("train", "dev", "test")
    )
    dev_cases, test_cases = (
        [Case(p.source, p.style, p.target, [p.output]) for p in (*map(Pair.turned_round, pairs), *pairs)]
        for pairs in (dev, test)
    )
    return without_held_out(
        Dataset(_AGES, _sides(train), _sides(dev), dev_cases, test_cases, origin, pairs=train)
    )


def shakespeare_outputs(system: str) -> tuple[list[str], list[str], list[str]]:
    """A published system's sources, their target styles, and its rewrites. The original lines come first."""
    sources, outputs = columns_of("shakespeare/published", ["source", SHAKESPEARE_SYSTEMS[system]], Origin())
    return sources, [_AGES[2 * row // len(sources)] for row in range(len(sources))], outputs


def _paradetox_splits(origin: Origin) -> tuple[list[Case], list[Case], list[Case]]:
    with open_table(noted("paradetox/paradetox.tsv", origin), [TEXT.named("toxic")]) as table:
        rows = [[cell.strip() for cell in row.cells if cell.strip()] for row in table.rows]
    pairs = [Case(toxic, *_DETOX, rewrites) for toxic, *rewrites in filter(None, rows) if rewrites]
    test, dev, train = ([pair for pair in pairs if split_of(pair.source) == split] for split in Split)
    return sorted(test, key=lambda pair: fingerprint(pair.source)), dev, train


def _normalised(text: str) -> str:
    return _SPLIT_CONTRACTION.sub("'", text).lower()


def _sides(pairs: Iterable[Pair]) -> pa.Table:
    """A text that is on both sides shows neither style."""
    styles: dict[str, set[str]] = {}
    for pair in pairs:
        styles.setdefault(pair.source, set()).add(pair.style)
        styles.setdefault(pair.output, set()).add(pair.target)
    read = (Sentence(text, words(text), *seen_in) for text, seen_in in styles.items() if len(seen_in) == 1)
    return sentence_table(sentence for sentence in read if 0 < len(sentence.words) <= MAX_WORDS)


def _unpaired(pairs: Sequence[Case], excluded: set[int]) -> pa.Table:
    # The hash's last digit chose the split; the next chooses the side.
    toxic, neutral = ([p for p in pairs if fingerprint(p.source) // 10 % 2 == side] for side in (0, 1))
    # Different toxic sentences can share a rewrite, which would pair them after all.
    paired = {fingerprint(text) for pair in toxic for text in (pair.source, *pair.references)}
    rewrites = [pair.references[0] for pair in neutral if fingerprint(pair.references[0]) not in paired]
    return sentence_table(
        Sentence(_normalised(text), words(_SPLIT_CONTRACTION.sub("'", text)), style)
        for style, texts in zip(_DETOX, ([pair.source for pair in toxic], rewrites), strict=True)
        for text in dict.fromkeys(texts)
        if fingerprint(text) not in excluded
    )
