"""The public corpora. docs/benchmarks.md gives their credits and licences."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import pyarrow as pa

from restyle.corpora.dataset import Dataset, Origin, Sentence, opposite_cases, sentence_table
from restyle.corpora.downloads import fetch, local_folder, pins
from restyle.corpora.sample import load_sample
from restyle.corpora.splitting import (
    MOST_TEST_CASES,
    MOST_TOKENS,
    Record,
    Split,
    fingerprint,
    split_of,
    split_records,
)
from restyle.errors import RestyleError
from restyle.files.columns import LABEL, TEXT
from restyle.files.rows import open_table
from restyle.storage.disk import sha256
from restyle.text.tokens import words
from restyle.workspace.schemas.corpus import Case

SENTIMENTS = ("negative", "positive")  # in the order of the files' suffixes, .0 and .1

_LEAST_FORMALITY = 0.6  # a sentence's mean rating, from -3 to 3, must be this far from neutral
# Only ParaDetox's toxic side is in lower case and has `don 't`. Either would pass for a style.
_SPLIT_CONTRACTION = re.compile(r"(?<=\w) '(?=(?:t|s|m|d|re|ve|ll)\b)")


def load_benchmark(name: str) -> Dataset:
    return _LOADERS[name]()


def published_files(benchmark: str | None) -> dict[str, list[str]]:
    """The published systems of a benchmark, each with the names of its output files."""
    prefix = f"published/{(benchmark or '').removesuffix('-cross')}/"
    systems: dict[str, list[str]] = {}
    for name in sorted(pins()):
        if name.startswith(prefix):
            systems.setdefault(f"published-{Path(name).stem}", []).append(name)
    return systems


def _fetch(name: str, origin: Origin) -> Path:
    """Fetch a file, and note its hash and whether it is the published one."""
    path = fetch(name)
    origin.files[name] = sha256(path)
    if name in pins() and not pins()[name].matches(path):
        origin.warnings.append(f"{name} is not the official file (its checksum differs)")
        if ".train." in name:
            origin.official_training_files = False
    return path


def _lines(path: Path) -> list[str]:
    # One of Yelp's references has a stray pair of bytes in another encoding.
    with path.open(encoding="utf-8", errors="replace", newline="\n") as file:
        return [line.strip() for line in file]


def _cases(sources: Path, style: str, target: str, references: Sequence[Path]) -> list[Case]:
    """Cases from files that match line by line."""
    texts, rewrites = _lines(sources), [_lines(path) for path in references]
    for path, lines in zip(references, rewrites, strict=True):
        if len(lines) != len(texts):
            raise RestyleError(f"{path} has {len(lines)} lines, but {sources.name} has {len(texts)}")
    return [Case(text, style, target, rest) for text, *rest in zip(texts, *rewrites, strict=True)]


def _reviews(corpus: str, split: str, origin: Origin) -> pa.Table:
    """Li et al.'s files, which are tokenised already."""
    return sentence_table(
        Sentence(line, line.split(), style)
        for suffix, style in enumerate(SENTIMENTS)
        for line in _lines(_fetch(f"{corpus}/sentiment.{split}.{suffix}", origin))
        if line
    )


def _yelp_cases(suffix: int, origin: Origin) -> list[Case]:
    references = [_fetch(f"yelp/reference{number}.{suffix}", origin) for number in range(4)]
    sources = _fetch(f"yelp/sentiment.test.{suffix}", origin)
    return _cases(sources, SENTIMENTS[suffix], SENTIMENTS[1 - suffix], references)


def _amazon_cases(suffix: int, origin: Origin) -> list[Case]:
    # The references are in another order than the test set, each after its source and a tab.
    pairs = (line.partition("\t") for line in _lines(_fetch(f"amazon/reference.{suffix}", origin)))
    rewrites = {source.strip(): [rewrite.strip()] for source, _, rewrite in pairs}
    return [
        Case(source, SENTIMENTS[suffix], SENTIMENTS[1 - suffix], rewrites.get(source, []))
        for source in _lines(_fetch(f"amazon/sentiment.test.{suffix}", origin))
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
            for line in _lines(file(f"{split}/{style}"))
        )
        return sentence_table(sentence for sentence in read if 0 < len(sentence.words) <= MOST_TOKENS)

    def cases(split: str) -> Iterator[Case]:
        for style, target in (styles, styles[::-1]):
            references = [file(f"{split}/{target}.ref{number}") for number in range(4)]
            yield from _cases(file(f"{split}/{style}"), style, target, references)

    return Dataset(styles, sentences("train"), sentences("tune"), [*cases("tune")], [*cases("test")], origin)


def _formality() -> Dataset:
    origin = Origin()
    return split_records(_formality_records(origin), origin)


def _formality_records(origin: Origin) -> Iterator[Record]:
    if (folder := local_folder()) and not (folder / "formality/answers").exists():
        with open_table(_fetch("formality/formality.csv", origin), [TEXT, LABEL]) as table:
            for row in table.rows:
                text, label = (table.text(row, position) for position in table.found)
                yield Record(text, label, table.place(row))
        return
    for genre in ("answers", "blog", "news"):
        for line in filter(None, _lines(_fetch(f"formality/{genre}", origin))):
            rating, *_, text = line.split("\t")
            if abs(float(rating)) >= _LEAST_FORMALITY:
                yield Record(text, "formal" if float(rating) > 0 else "informal", genre)


def _paradetox() -> Dataset:
    """The corpus is parallel. To train unpaired, each pair gives its toxic side or its neutral side."""
    origin = Origin()
    with open_table(_fetch("paradetox/paradetox.tsv", origin), [TEXT.named("toxic")]) as table:
        rows = [[cell.strip() for cell in row.cells if cell.strip()] for row in table.rows]
    pairs = [Case(toxic, "toxic", "neutral", rewrites) for toxic, *rewrites in filter(None, rows) if rewrites]
    test, dev, train = ([pair for pair in pairs if split_of(pair.source) == split] for split in Split)
    held_out = {fingerprint(text) for pair in dev + test for text in (pair.source, *pair.references)}
    test = sorted(test, key=lambda pair: fingerprint(pair.source))[:MOST_TEST_CASES]
    return Dataset(("toxic", "neutral"), _unpaired(train, held_out), _unpaired(dev, set()), dev, test, origin)


def _unpaired(pairs: Sequence[Case], excluded: set[int]) -> pa.Table:
    # The hash's last digit chose the split; the next chooses the side.
    toxic, neutral = ([p for p in pairs if fingerprint(p.source) // 10 % 2 == side] for side in (0, 1))
    # Different toxic sentences can share a rewrite, which would pair them after all.
    paired = {fingerprint(text) for pair in toxic for text in (pair.source, *pair.references)}
    rewrites = [pair.references[0] for pair in neutral if fingerprint(pair.references[0]) not in paired]
    return sentence_table(
        Sentence((mended := _SPLIT_CONTRACTION.sub("'", text)).lower(), words(mended), style)
        for style, texts in (("toxic", [pair.source for pair in toxic]), ("neutral", rewrites))
        for text in dict.fromkeys(texts)
        if fingerprint(text) not in excluded
    )


_LOADERS: dict[str, Callable[[], Dataset]] = {
    "sample": load_sample,
    "yelp": partial(_sentiment, "yelp", _yelp_cases),
    "amazon": partial(_sentiment, "amazon", _amazon_cases),
    "amazon-cross": _amazon_cross,
    "gyafc": partial(_gyafc, "Family_Relationships"),
    "gyafc-music": partial(_gyafc, "Entertainment_Music"),
    "formality": _formality,
    "paradetox": _paradetox,
}
