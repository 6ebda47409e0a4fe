import csv
from itertools import islice, product

import pytest

from restyle.corpora.labelled import load_files
from restyle.corpora.settings import DataConfig

WORDS = ["soup", "bread", "staff", "room", "bed", "pool", "cake", "tea", "bar", "view", "lift", "desk"]


@pytest.fixture
def reviews():
    """`reviews(count, label)`: that many distinct (text, label) rows, always the same ones."""

    def make(count, label, start=0):
        triples = islice(product(WORDS, repeat=3), start, start + count)
        return [
            (f"The {a}, {b} and {c} felt {label.strip().casefold()} to me.", label) for a, b, c in triples
        ]

    return make


@pytest.fixture
def write_csv(tmp_path):
    def write(rows, name="reviews.csv", header=("text", "label")):
        with (tmp_path / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header, *rows])
        return tmp_path / name

    return write


@pytest.fixture
def load():
    def load(*files, text=None, label=None, reference=None):
        config = DataConfig(benchmark=None, text=text, label=label, reference=reference, train_limit=None)
        return load_files(files, config)

    return load
