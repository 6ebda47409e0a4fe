import gzip
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from restyle.cli.init import init
from restyle.corpora.preparing import load_dataset
from restyle.errors import RestyleError
from restyle.workspace import creating
from restyle.workspace.params import load_params

app = typer.Typer()
app.command()(init)


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Make a workspace, and enter it."""
    monkeypatch.setattr(creating, "initialise_repository", lambda root: None)
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments):
        result = CliRunner().invoke(app, ["w", "--preset", "quick", *arguments], catch_exceptions=False)
        monkeypatch.chdir(tmp_path / "w")
        return result

    return invoke


def test_five_ratings_become_two_styles(run, reviews, write_csv):
    write_csv([row for stars in ("1", "2.0", "3", "4", "5") for row in reviews(60, stars)])
    merges = ["1=no", "2=no", "3=", "4=yes", "5=yes", "6=yes"]
    said = run("--data", "reviews.csv", *(f"--label-as={merge}" for merge in merges)).stdout
    assert "300 rows: 240 kept" in said
    assert "60 dropped label" in said
    assert "names '6', which no row has" in said
    dataset = load_dataset(load_params().data)
    assert (dataset.styles, dataset.origin.rows["kept"]) == (("no", "yes"), 240)


def test_each_files_encoding_is_kept_and_a_later_row_is_held_to_it(run, reviews, tmp_path):
    def lines(label):
        return "".join(f"{text} A café.{n}\n" for n, (text, _) in enumerate(reviews(100, label)))

    (tmp_path / "old.txt").write_bytes(lines("old").encode("cp1252"))
    (tmp_path / "new.txt.gz").write_bytes(gzip.compress(lines("new").encode()))
    result = run("--data", "old.txt", "new.txt.gz")
    assert result.stderr.count("read as windows-1252") == 1
    data = load_params().data
    assert data.encoding == {"old.txt": "windows-1252", "new.txt.gz": "utf-8"}
    assert load_dataset(data).styles == ("new", "old")
    with (tmp_path / "new.txt.gz").open("ab") as file:
        file.write(gzip.compress(b"The entr\xe9e.\n"))
    with pytest.raises(RestyleError, match=r"new\.txt\.gz, line 101 is not in utf-8"):
        load_dataset(data)


def test_a_named_encoding_reaches_the_pairs_of_the_workspace(run, reviews):
    sides = zip(reviews(130, "źle"), reviews(130, "miło"), strict=True)
    rows = "".join(f"{n};{old};{new}\n" for n, ((old, _), (new, _)) in enumerate(sides))
    Path("pairs.csv").write_bytes(f";źle;miło\n{rows}".encode("cp1250"))
    assert "read as windows-1250" in run("--pairs", "pairs.csv", "--encoding", "cp1250").stdout
    assert load_dataset(load_params().data).styles == ("miło", "źle")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--label-as", "5"], "takes OLD=NEW"),
        (["--label-as", "1=bad,2=bad"], "repeat it"),
        (["--label-as", "1=bad", "--label-as", "1.0=good"], "two new names"),
        (["--encoding", "utf-9"], "no encoding 'utf-9'"),
    ],
)
def test_mistakes_are_named(run, arguments, message):
    with pytest.raises(RestyleError, match=message):
        run("--data", "reviews.csv", *arguments)
