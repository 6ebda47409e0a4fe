import csv
from itertools import islice, product

import pytest
import typer
from typer.testing import CliRunner

from restyle.cli.init import init as init_command
from restyle.corpora.labelled import load_files
from restyle.corpora.settings import DataConfig
from restyle.workspace import creating, sentiment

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


@pytest.fixture(autouse=True)
def _no_encoder(request, monkeypatch):
    """Only the tests of `keeps` wait for a pretrained model to read the made-up sentences."""
    if request.module.__name__.rpartition(".")[2] != "test_keeps":
        monkeypatch.setattr(sentiment, "sentiment_cosines", lambda encoder, samples: [])


@pytest.fixture
def init(tmp_path, monkeypatch):
    """`init(*arguments)`: make a workspace with the command, enter it, and return what was printed."""
    monkeypatch.setattr(creating, "initialise_repository", lambda root: None)
    monkeypatch.chdir(tmp_path)
    app = typer.Typer()
    app.command()(init_command)

    def invoke(*arguments):
        result = CliRunner().invoke(app, ["w", "--preset", "quick", *arguments], catch_exceptions=False)
        monkeypatch.chdir(tmp_path / "w")
        return result

    return invoke
