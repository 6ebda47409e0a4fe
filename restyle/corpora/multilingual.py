"""The public corpora that are not in English."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from restyle.artifacts.schemas.corpus import Case
from restyle.artifacts.schemas.pairs import Pair
from restyle.corpora.dataset import Dataset, Origin, Sentence, sentence_table
from restyle.corpora.downloads import is_local
from restyle.corpora.held_out import without_held_out
from restyle.corpora.public_files import columns_of, lines_of, noted
from restyle.corpora.records import Record, Split, split_of
from restyle.corpora.settings import NOT_IN_ENGLISH, DataConfig
from restyle.corpora.splitting import split_records
from restyle.files.columns import Column
from restyle.files.rows import open_table
from restyle.text.fingerprints import fingerprint
from restyle.text.languages import language_named
from restyle.text.sentences import sentences_of, split_sentences
from restyle.text.words import MAX_WORDS

RU_DETOX_SYSTEMS = {"published-delete": "delete", "published-t5": "t5"}

_REGISTERS, _DETOX = ("informal", "formal"), ("toxic", "neutral")
_COCOA_PARTS = {"train": ("telephony", "topical-chat"), "test": ("test",)}
_TOXIC = Column("toxic", ("toxic toxiccomment",), "")
_SHORT_REVIEW = 20  # characters, at most


def cocoa() -> Dataset:
    origin = Origin()
    published, test = _cocoa_pairs(origin)
    dev, train = _with_dev(published)
    dev_cases, test_cases = (
        [*cases, *(Case(case.references[0], case.target, case.style, [case.source]) for case in cases)]
        for cases in (dev, test)
    )
    return _paired("cocoa", train, dev, dev_cases, test_cases, origin)


def ru_detox() -> Dataset:
    """The shared task's dev set is the test set here, since its outputs and references are public."""
    origin = Origin()
    dev, train = _with_dev(list(_toxic_comments("train", origin)))
    dataset = _paired("ru-detox", train, dev, dev, list(_toxic_comments("dev", origin)), origin)
    # Those who rewrote the comments also gave them capitals, which would pass for a style.
    return replace(dataset, train=_lowered(dataset.train), dev=_lowered(dataset.dev), unwanted=_DETOX[:1])


def ru_detox_outputs(system: str) -> list[str]:
    """In the order of the test cases."""
    return columns_of("ru-detox/published_dev", [RU_DETOX_SYSTEMS[system]], Origin())[0]


def zh_waimai() -> Dataset:
    """All reviews are learnt from, and the short ones of one sentence are rewritten."""
    origin, code = Origin(), NOT_IN_ENGLISH["zh-waimai"]
    reviews = list(_waimai_reviews(origin))
    dataset = split_records(reviews, origin, DataConfig(benchmark="zh-waimai", language=code))
    learnt, styles = set(map(fingerprint, dataset.train["text"].to_pylist())), dataset.styles
    short: dict[int, dict[str, str]] = {}
    for text, style, *_ in reviews:
        if len(text) <= _SHORT_REVIEW and len(split_sentences(text, language_named(code))) == 1:
            short.setdefault(fingerprint(text), {}).setdefault(style, text)
    cases = [
        Case(text, style, styles[1 - styles.index(style)])
        for mark, by_style in short.items()
        for style, text in by_style.items()
        if len(by_style) == 1 and mark not in learnt
    ]
    dev, test = ([c for c in cases if split_of(c.source) == split] for split in (Split.DEV, Split.TEST))
    return replace(dataset, dev_cases=dev, test_cases=test)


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


def _waimai_reviews(origin: Origin) -> Iterator[Record]:
    if is_local("zh-waimai/reviews.tsv"):
        rows = list(zip(*columns_of("zh-waimai/reviews", ["text", "style"], origin), strict=True))
    else:
        _, *published = csv.reader(lines_of(noted("zh-waimai/reviews.csv", origin)))
        rows = [(text.strip(), "positive" if label == "1" else "negative") for label, text in published]
    return (Record(text, style, f"review {number}") for number, (text, style) in enumerate(rows, 1))


def _with_dev(cases: Sequence[Case]) -> tuple[list[Case], list[Case]]:
    """A tenth, by hash, and the rest."""
    dev = [case for case in cases if split_of(case.source) == Split.DEV]
    return dev, [case for case in cases if split_of(case.source) != Split.DEV]


def _paired(
    name: str,
    train: list[Case],
    dev: list[Case],
    dev_cases: list[Case],
    test_cases: list[Case],
    origin: Origin,
) -> Dataset:
    pairs, dev_pairs = (
        [Pair(case.source, text, case.style, case.target) for case in cases for text in case.references]
        for cases in (train, dev)
    )
    code, styles = NOT_IN_ENGLISH[name], (pairs[0].style, pairs[0].target)
    tables = _sentences(pairs, code), _sentences(dev_pairs, code)
    return without_held_out(
        Dataset(styles, *tables, dev_cases, test_cases, origin, pairs=pairs, language=code)
    )


def _sentences(pairs: Iterable[Pair], code: str) -> pa.Table:
    """A side may have several. One that is on both sides shows neither style."""
    found: dict[int, dict[str, Sentence]] = {}
    for pair in pairs:
        for text, style in ((pair.source, pair.style), (pair.output, pair.target)):
            for tokens in sentences_of(text, language_named(code)):
                sentence = Sentence(text[tokens[0].start : tokens[-1].end], [t.word for t in tokens], style)
                found.setdefault(fingerprint(sentence.text), {}).setdefault(style, sentence)
    lone = (sentence for by_style in found.values() if len(by_style) == 1 for sentence in by_style.values())
    return sentence_table(sentence for sentence in lone if len(sentence.words) <= MAX_WORDS)


def _lowered(sentences: pa.Table) -> pa.Table:
    return sentences.set_column(0, "text", pc.utf8_lower(sentences["text"]))
