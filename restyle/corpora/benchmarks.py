"""The public corpora. docs/benchmarks.md gives their credits and licences."""

import csv
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import pyarrow as pa

from restyle.artifacts.disk import sha256
from restyle.artifacts.schemas.corpus import Case
from restyle.corpora import parallel
from restyle.corpora.dataset import Dataset, Origin, Sentence, in_one_style, opposite_cases, sentence_table
from restyle.corpora.downloads import is_local, local_folder, pins
from restyle.corpora.public_files import columns_of, lines_of, noted
from restyle.corpora.records import Record, Split, in_split
from restyle.corpora.sample import load_sample
from restyle.corpora.settings import NOT_IN_ENGLISH, DataConfig
from restyle.corpora.splitting import split_records
from restyle.errors import RestyleError
from restyle.files.columns import LABEL, TEXT
from restyle.files.rows import open_table
from restyle.text.fingerprints import fingerprint
from restyle.text.languages import ENGLISH, language_named
from restyle.text.sentences import split_sentences
from restyle.text.tokens import words
from restyle.text.words import MAX_WORDS

SENTIMENTS = ("negative", "positive")  # in the order of the files' suffixes, .0 and .1

_LEAST_FORMALITY = 0.6  # a sentence's mean rating, from -3 to 3, must be this far from neutral
_SHORT_REVIEW = 20  # characters, at most


def load_benchmark(name: str) -> Dataset:
    return replace(_LOADERS[name](), language=NOT_IN_ENGLISH.get(name, ENGLISH.code))


def published_files(benchmark: str | None) -> dict[str, list[str]]:
    """The published systems of a benchmark, each with the names of its output files."""
    if benchmark == "shakespeare":  # see `shakespeare_outputs`
        return {name: [] for name in parallel.SHAKESPEARE_SYSTEMS}
    if benchmark == "ru-detox":  # and `ru_detox_outputs`
        return {name: [] for name in parallel.RU_DETOX_SYSTEMS}
    prefix = f"published/{(benchmark or '').removesuffix('-cross')}/"
    systems: dict[str, list[str]] = {}
    for name in sorted(pins()):
        if name.startswith(prefix):
            systems.setdefault(f"published-{Path(name).stem}", []).append(name)
    return systems


def _cases(sources: Path, style: str, target: str, references: Sequence[Path]) -> list[Case]:
    """Cases from files that match line by line."""
    texts, rewrites = lines_of(sources), [lines_of(path) for path in references]
    for path, lines in zip(references, rewrites, strict=True):
        if len(lines) != len(texts):
            raise RestyleError(f"{path} has {len(lines)} lines, but {sources.name} has {len(texts)}")
    return [Case(text, style, target, rest) for text, *rest in zip(texts, *rewrites, strict=True)]


def _reviews(corpus: str, split: str, origin: Origin) -> pa.Table:
    """Li et al.'s files, which are tokenised already."""
    return sentence_table(
        Sentence(line, line.split(), style)
        for suffix, style in enumerate(SENTIMENTS)
        for line in lines_of(noted(f"{corpus}/sentiment.{split}.{suffix}", origin))
        if line
    )


def _yelp_cases(suffix: int, origin: Origin) -> list[Case]:
    references = [noted(f"yelp/reference{number}.{suffix}", origin) for number in range(4)]
    sources = noted(f"yelp/sentiment.test.{suffix}", origin)
    return _cases(sources, SENTIMENTS[suffix], SENTIMENTS[1 - suffix], references)


def _amazon_cases(suffix: int, origin: Origin) -> list[Case]:
    # The references are in another order than the test set, each after its source and a tab.
    pairs = (line.partition("\t") for line in lines_of(noted(f"amazon/reference.{suffix}", origin)))
    rewrites = {source.strip(): [rewrite.strip()] for source, _, rewrite in pairs}
    return [
        Case(source, SENTIMENTS[suffix], SENTIMENTS[1 - suffix], rewrites.get(source, []))
        for source in lines_of(noted(f"amazon/sentiment.test.{suffix}", origin))
    ]


def _sentiment(corpus: str, cases: Callable[[int, Origin], list[Case]]) -> Dataset:
    origin = Origin(official_training_files=True)
    train, dev = (_reviews(corpus, split, origin) for split in ("train", "dev"))
    test_cases = cases(0, origin) + cases(1, origin)
    return Dataset(SENTIMENTS, train, dev, opposite_cases(dev, SENTIMENTS), test_cases, origin)


def _amazon_cross() -> Dataset:
    """PTO section 5.1: systems learn from Yelp with Amazon's vocabulary, and are judged on Amazon."""
    amazon = _sentiment("amazon", _amazon_cases)
    train, dev = (_reviews("yelp", split, amazon.origin) for split in ("train", "dev"))
    return replace(amazon, foreign=(train, dev))


def _gyafc(domain: str) -> Dataset:
    styles, origin = ("informal", "formal"), Origin()
    homes = [data / name / domain for name in ("gyafc", "GYAFC_Corpus", ".") if (data := local_folder())]
    if (home := next(filter(Path.is_dir, homes), None)) is None:
        raise RestyleError(
            "GYAFC cannot be downloaded: request it as github.com/raosudha89/GYAFC-corpus describes, "
            f"then set RESTYLE_DATA to a folder that has gyafc/{domain}"
        )

    def file(name: str) -> Path:
        origin.files[f"gyafc/{domain}/{name}"] = sha256(home / name)
        return home / name

    def sentences(split: str) -> pa.Table:
        read = (
            Sentence(line, words(line), style)
            for style in styles
            for line in lines_of(file(f"{split}/{style}"))
        )
        return sentence_table(sentence for sentence in read if 0 < len(sentence.words) <= MAX_WORDS)

    def cases(split: str) -> Iterator[Case]:
        for style, target in (styles, styles[::-1]):
            references = [file(f"{split}/{target}.ref{number}") for number in range(4)]
            yield from _cases(file(f"{split}/{style}"), style, target, references)

    return Dataset(styles, sentences("train"), sentences("tune"), [*cases("tune")], [*cases("test")], origin)


def _formality() -> Dataset:
    origin = Origin()
    return split_records(_formality_records(origin), origin, DataConfig(benchmark="formality"))


def _formality_records(origin: Origin) -> Iterator[Record]:
    if local_folder() and not is_local("formality/answers"):
        with open_table(noted("formality/formality.csv", origin), [TEXT, LABEL]) as table:
            for row in table.rows:
                text, label = (table.text(row, position) for position in table.found)
                yield Record(text, label, table.place(row))
        return
    for genre in ("answers", "blog", "news"):
        for number, line in enumerate(filter(None, lines_of(noted(f"formality/{genre}", origin))), 1):
            rating, *_, text = line.split("\t")
            if abs(float(rating)) >= _LEAST_FORMALITY:
                yield Record(text, "formal" if float(rating) > 0 else "informal", f"{genre}, row {number}")


def _formality_rocs() -> Dataset:
    """Systems learn from `formality`, and are tested on posts and their normalised forms."""
    dataset = _formality()
    posts = zip(*columns_of("rocs-mt/pairs", ["raw", "normalised"], dataset.origin), strict=True)
    return replace(dataset, test_cases=[Case(raw, "informal", "formal", [clean]) for raw, clean in posts])


def _zh_waimai() -> Dataset:
    """All reviews are learnt from, and the short ones of one sentence are rewritten."""
    origin, code = Origin(), NOT_IN_ENGLISH["zh-waimai"]
    reviews = list(_waimai_reviews(origin))
    dataset = split_records(reviews, origin, DataConfig(benchmark="zh-waimai", language=code))
    learnt = set(map(fingerprint, dataset.train["text"].to_pylist()))
    short = (
        Sentence(text, (), style)
        for text, style, *_ in reviews
        if len(text) <= _SHORT_REVIEW and len(split_sentences(text, language_named(code))) == 1
    )
    unseen = (review for review in in_one_style(short, fingerprint) if fingerprint(review.text) not in learnt)
    cases = opposite_cases(sentence_table(unseen), dataset.styles)
    return replace(dataset, dev_cases=in_split(cases, Split.DEV), test_cases=in_split(cases, Split.TEST))


def _waimai_reviews(origin: Origin) -> Iterator[Record]:
    if is_local("zh-waimai/reviews.tsv"):
        rows = list(zip(*columns_of("zh-waimai/reviews", ["text", "style"], origin), strict=True))
    else:
        _, *published = csv.reader(lines_of(noted("zh-waimai/reviews.csv", origin)))
        rows = [(text.strip(), "positive" if label == "1" else "negative") for label, text in published]
    return (Record(text, style, f"review {number}") for number, (text, style) in enumerate(rows, 1))


_LOADERS: dict[str, Callable[[], Dataset]] = {
    "sample": load_sample,
    "yelp": partial(_sentiment, "yelp", _yelp_cases),
    "amazon": partial(_sentiment, "amazon", _amazon_cases),
    "amazon-cross": _amazon_cross,
    "gyafc": partial(_gyafc, "Family_Relationships"),
    "gyafc-music": partial(_gyafc, "Entertainment_Music"),
    "formality": _formality,
    "formality-rocs": _formality_rocs,
    "paradetox": parallel.paradetox_unpaired,
    "paradetox-pairs": parallel.paradetox,
    "shakespeare": parallel.shakespeare,
    "cocoa": parallel.cocoa,
    "ru-detox": parallel.ru_detox,
    "zh-waimai": _zh_waimai,
}
