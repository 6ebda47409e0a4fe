"""The suite's eight styles: what a user would have of each, and the texts to rewrite."""

import csv
import random
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from restyle.corpora.benchmarks import load_benchmark
from restyle.corpora.dataset import Origin
from restyle.corpora.downloads import fetch
from restyle.corpora.public_files import columns_of

EXAMPLES = 16
STUDENT = "workspace/data/models/recast"  # in a style's folder
_HELD_OUT = 100  # training pairs, from which dev is drawn

_DESCRIPTIONS = {
    "plain": "Plain English, with short sentences and common words, keeping the main facts",
    "neutral": "Neutral, like an encyclopedia: drop praise, blame and loaded words",
    "hopeful": "Puts a hopeful, constructive slant on the same situation, without denying it",
    "standard": "Standard written English: correct spelling and grammar, no chat abbreviations or slang",
    "civil": "Without insults or swearing, making the same point",
    "easy": "Simple Portuguese, with short, direct sentences and common words",
    "formal": "German that addresses people as Sie; nothing else changes",
}
_TABLES = {"plain": "simple_en", "neutral": "neutral_en", "hopeful": "reframe_en", "easy": "simple_pt"}
_AS_WRITTEN = ("standard", "formal", "house")  # letter case or punctuation is a part of these styles
STYLES = (*_DESCRIPTIONS, "house")

Pair = tuple[str, str]  # a source, and a person's rewrite if there is one


class Style(NamedTuple):
    file: dict[str, Any]  # what its style file holds
    train: list[Pair]  # the file's examples are the first of these
    dev: list[Pair]
    test: list[Pair]
    texts: Sequence[str] = ()  # to learn from, where there are few pairs

    def cases(self, split: str, inputs: int, skip: int = 0) -> list[Pair]:
        """House has twice as many, since half of its texts need no change."""
        times = 2 if self.file["name"] == "house" else 1
        return getattr(self, split)[times * skip : times * (skip + inputs)]


def write_style(folder: Path, style: Style) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    text = yaml.safe_dump(style.file, allow_unicode=True, sort_keys=False)
    (folder / "style.yaml").write_text(text, encoding="utf-8")
    return folder / "style.yaml"


def described(file: Mapping[str, Any]) -> str:
    terms = [f'"{old}"' + (f' (write "{new}")' if new else "") for old, new in file.get("terms", {}).items()]
    return file["description"].rstrip(".") + "." + (f" Never write: {', '.join(terms)}." if terms else "")


def as_shown(file: Mapping[str, Any]) -> dict[str, Any]:
    """What a reader's sheet needs to know of a style."""
    return {"target": file["name"], "described": described(file), "as_is": file["name"] in _AS_WRITTEN}


def style_named(name: str) -> Style:
    if name == "house":
        return _house()
    train, test = (_shuffled([pair for pair in pairs if pair[0] != pair[1]]) for pairs in _pairs(name))
    dev, train = train[:_HELD_OUT], train[_HELD_OUT:]
    file = {"name": name, "description": _DESCRIPTIONS[name], "examples": _examples(train[:EXAMPLES])}
    return Style(file, train, dev, test)


def _pairs(name: str) -> tuple[Sequence[Pair], Sequence[Pair]]:
    """To train on, and to test on."""
    if name == "standard":
        posts = zip(*columns_of("rocs-mt/pairs", ["raw", "normalised"], Origin()), strict=True)
        differing = [(raw, clean) for raw, clean in posts if raw != clean]
        return differing[: len(differing) // 2], differing[len(differing) // 2 :]
    if name == "civil":
        dataset = load_benchmark("paradetox-pairs")
        first = {pair.source: pair.output for pair in reversed(dataset.pairs)}
        return [*first.items()], [(case.source, case.references[0]) for case in dataset.test_cases]
    table, columns = (
        ("cocoa/de", ["informal", "formal"])
        if name == "formal"
        else (f"styles/{_TABLES[name]}", ["source", "reference"])
    )
    rows = list(zip(*columns_of(table, ["split", *columns], Origin()), strict=True))
    train, test = (
        [(old, new) for marked, old, new in rows if marked == split] for split in ("train", "test")
    )
    return train, test


def _house() -> Style:
    file = yaml.safe_load(fetch("house/house.yaml").read_text(encoding="utf-8"))
    pairs = [(before, after) for before, after in _rows(file["examples"])]
    dev, test = ([(row[0], "") for row in _rows(name)] for name in ("texts.csv", "test.csv"))
    dev = _shuffled(dev)
    # A student learns from none of the texts that are read while tuning.
    texts = [text for text, _ in dev[_HELD_OUT:]]
    return Style(file | {"examples": _examples(pairs)}, pairs, dev, test, texts)


def _rows(name: str) -> list[list[str]]:
    with fetch(f"house/{name}").open(encoding="utf-8", newline="") as table:
        return list(csv.reader(table))[1:]


def _examples(pairs: Sequence[Pair]) -> list[dict[str, str]]:
    return [{"before": before, "after": after} for before, after in pairs]


def _shuffled(pairs: Sequence[Pair]) -> list[Pair]:
    return random.Random(0).sample(pairs, len(pairs))
