"""The public corpora that come as pairs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from restyle.artifacts.schemas.corpus import Case
from restyle.artifacts.schemas.pairs import Pair
from restyle.corpora.dataset import Dataset, Origin, Sentence, in_one_style, sentence_table
from restyle.corpora.downloads import is_local
from restyle.corpora.held_out import without_held_out
from restyle.corpora.public_files import columns_of, lines_of, noted
from restyle.corpora.records import Split, in_split, split_of
from restyle.corpora.settings import NOT_IN_ENGLISH
from restyle.corpora.splitting import MOST_TEST_CASES
from restyle.files.columns import TEXT, Column
from restyle.files.rows import open_table
from restyle.text.fingerprints import fingerprint
from restyle.text.languages import language_named
from restyle.text.sentences import sentences_of
from restyle.text.tokens import words
from restyle.text.words import MAX_WORDS

SHAKESPEARE_SYSTEMS = {
    "published-dlsm": "dlsm",
    "published-drg": "transforming_drg",
    "published-strap": "strap_p0.0",
    "published-strap-sampled": "strap_p0.6",
    "published-unmt": "unmt",
}
RU_DETOX_SYSTEMS = {"published-delete": "delete", "published-t5": "t5"}

_DETOX, _AGES, _REGISTERS = ("toxic", "neutral"), ("modern", "original"), ("informal", "formal")
_COCOA_PARTS = {"train": ("telephony", "topical-chat"), "test": ("test",)}
_TOXIC = Column("toxic", ("toxic toxiccomment",), "")
# Only ParaDetox's toxic side is in lower case and has `don 't`. Either would pass for a style.
_SPLIT_CONTRACTION = re.compile(r"(?<=\w) '(?=(?:t|s|m|d|re|ve|ll)\b)")


def paradetox() -> Dataset:
    origin = Origin()
    test, dev, train = (
        [Case(_normalised(case.source), *_DETOX, list(map(_normalised, case.references))) for case in cases]
        for cases in _paradetox_splits(origin)
    )
    return replace(_paired(train, dev, dev, test[:MOST_TEST_CASES], origin), unwanted=_DETOX[:1])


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
            Case(source, *_AGES, [output])
            for source, output in zip(*columns_of(f"shakespeare/{name}", [*_AGES], origin), strict=True)
        ]
        for name in ("train", "dev", "test")
    )
    return _paired(train, dev, _turned_round(dev) + dev, _turned_round(test) + test, origin)


def shakespeare_outputs(system: str) -> tuple[list[str], list[str], list[str]]:
    """A published system's sources, their target styles, and its rewrites. The original lines come first."""
    sources, outputs = columns_of("shakespeare/published", ["source", SHAKESPEARE_SYSTEMS[system]], Origin())
    return sources, [_AGES[2 * row // len(sources)] for row in range(len(sources))], outputs


def cocoa() -> Dataset:
    origin, code = Origin(), NOT_IN_ENGLISH["cocoa"]
    published, test = _cocoa_pairs(origin)
    dev, train = _with_dev(published)
    return _paired(train, dev, dev + _turned_round(dev), test + _turned_round(test), origin, code)


def ru_detox() -> Dataset:
    """The shared task's dev set is the test set here, since its outputs and references are public."""
    origin, code = Origin(), NOT_IN_ENGLISH["ru-detox"]
    dev, train = _with_dev(list(_toxic_comments("train", origin)))
    dataset = _paired(train, dev, dev, list(_toxic_comments("dev", origin)), origin, code)
    # Those who rewrote the comments also gave them capitals, which would pass for a style.
    return replace(dataset, train=_lowered(dataset.train), dev=_lowered(dataset.dev), unwanted=_DETOX[:1])


def ru_detox_outputs(system: str) -> list[str]:
    """In the order of the test cases."""
    return columns_of("ru-detox/published_dev", [RU_DETOX_SYSTEMS[system]], Origin())[0]


def _paradetox_splits(origin: Origin) -> tuple[list[Case], list[Case], list[Case]]:
    with open_table(noted("paradetox/paradetox.tsv", origin), [TEXT.named("toxic")]) as table:
        rows = [[cell.strip() for cell in row.cells if cell.strip()] for row in table.rows]
    pairs = [Case(toxic, *_DETOX, rewrites) for toxic, *rewrites in filter(None, rows) if rewrites]
    test, dev, train = (in_split(pairs, split) for split in Split)
    return sorted(test, key=lambda pair: fingerprint(pair.source)), dev, train


def _cocoa_pairs(origin: Origin) -> list[list[Case]]:
    """To train on, and to test on."""
    if is_local("cocoa/de.tsv"):
        rows = list(zip(*columns_of("cocoa/de", ["split", *_REGISTERS], origin), strict=True))
    else:
        rows = [
            (split, *pair)
            for split, parts in _COCOA_PARTS.items()
            for part in parts
            for pair in zip(
                *(lines_of(noted(f"cocoa/de.{part}.{s}", origin)) for s in _REGISTERS), strict=True
            )
        ]
    return [[Case(a, *_REGISTERS, [b]) for marked, a, b in rows if marked == split] for split in _COCOA_PARTS]


def _toxic_comments(part: str, origin: Origin) -> Iterator[Case]:
    if is_local(f"ru-detox/{part}.tsv"):
        names = ["toxic", "neutral1", "neutral2", "neutral3"]
        rows: Iterable[Sequence[str]] = zip(*columns_of(f"ru-detox/{part}", names, origin), strict=True)
    else:
        with open_table(noted(f"ru-detox/{part}.published.tsv", origin), [_TOXIC]) as table:
            rows = [[cell.strip() for cell in row.cells[table.found[0] :]] for row in table.rows]
    return (Case(toxic, *_DETOX, list(filter(None, rewrites))) for toxic, *rewrites in filter(any, rows))


def _with_dev(cases: Sequence[Case]) -> tuple[list[Case], list[Case]]:
    """A tenth, by hash, and the rest."""
    return in_split(cases, Split.DEV), [case for case in cases if split_of(case.source) != Split.DEV]


def _turned_round(cases: Iterable[Case]) -> list[Case]:
    return [Case(case.references[0], case.target, case.style, [case.source]) for case in cases]


def _lowered(sentences: pa.Table) -> pa.Table:
    return sentences.set_column(0, "text", pc.utf8_lower(sentences["text"]))


def _normalised(text: str) -> str:
    return _SPLIT_CONTRACTION.sub("'", text).lower()


def _paired(
    train: list[Case],
    dev: list[Case],
    dev_cases: list[Case],
    test_cases: list[Case],
    origin: Origin,
    code: str | None = None,
) -> Dataset:
    pairs, dev_pairs = (
        [Pair(case.source, text, case.style, case.target) for case in cases for text in case.references]
        for cases in (train, dev)
    )
    styles, tables = (pairs[0].style, pairs[0].target), (_sentences(pairs, code), _sentences(dev_pairs, code))
    return without_held_out(
        Dataset(styles, *tables, dev_cases, test_cases, origin, pairs=pairs, language=code)
    )


def _sentences(pairs: Iterable[Pair], code: str | None) -> pa.Table:
    """In the English corpora, which have no `code`, a side is one sentence. Elsewhere it may be several."""
    sides = [side for pair in pairs for side in ((pair.source, pair.style), (pair.output, pair.target))]
    if code is None:
        sentences = in_one_style((Sentence(text, words(text), style) for text, style in sides), str)
    else:
        parts = (
            Sentence(text[tokens[0].start : tokens[-1].end], [token.word for token in tokens], style)
            for text, style in sides
            for tokens in sentences_of(text, language_named(code))
        )
        sentences = in_one_style(parts, fingerprint)
    return sentence_table(sentence for sentence in sentences if 0 < len(sentence.words) <= MAX_WORDS)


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
