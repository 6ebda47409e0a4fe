import csv
import gzip
from pathlib import Path

import pytest

from restyle.config.params import load_params
from restyle.corpora.preparing import load_dataset
from restyle.errors import RestyleError


def test_five_ratings_become_two_styles(init, reviews, write_csv):
    write_csv([row for stars in ("1", "2.0", "3", "4", "5") for row in reviews(60, stars)])
    merges = ["1=no", "2=no", "3=", "4=yes", "5=yes", "6=yes"]
    said = init("--data", "reviews.csv", *(f"--label-as={merge}" for merge in merges)).stdout
    assert "300 rows: 240 kept" in said
    assert "60 dropped label" in said
    assert "names '6', which no row has" in said
    dataset = load_dataset(load_params().data)
    assert (dataset.styles, dataset.origin.rows["kept"]) == (("no", "yes"), 240)


def test_each_files_encoding_is_kept_and_a_later_row_is_held_to_it(init, reviews, tmp_path):
    def lines(label):
        return "".join(f"{text} A café.{n}\n" for n, (text, _) in enumerate(reviews(100, label)))

    (tmp_path / "old.txt").write_bytes(lines("old").encode("cp1252"))
    (tmp_path / "new.txt.gz").write_bytes(gzip.compress(lines("new").encode()))
    result = init("--data", "old.txt", "new.txt.gz")
    assert result.stderr.count("read as windows-1252") == 1
    data = load_params().data
    assert data.encoding == {"old.txt": "windows-1252", "new.txt.gz": "utf-8"}
    assert load_dataset(data).styles == ("new", "old")
    with (tmp_path / "new.txt.gz").open("ab") as file:
        file.write(gzip.compress(b"The entr\xe9e.\n"))
    with pytest.raises(RestyleError, match=r"new\.txt\.gz, line 101 is not in utf-8"):
        load_dataset(data)


def test_a_named_encoding_reaches_the_pairs_of_the_workspace(init, reviews):
    sides = zip(reviews(130, "źle"), reviews(130, "miło"), strict=True)
    rows = "".join(f"{n};{old};{new}\n" for n, ((old, _), (new, _)) in enumerate(sides))
    Path("pairs.csv").write_bytes(f";źle;miło\n{rows}".encode("cp1250"))
    assert "read as windows-1250" in init("--pairs", "pairs.csv", "--encoding", "cp1250").stdout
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
def test_mistakes_are_named(init, arguments, message):
    with pytest.raises(RestyleError, match=message):
        init("--data", "reviews.csv", *arguments)


def marked_up(text, number):
    first, rest = text.split(" ", 1)
    wrappings = (
        "<p><b>{}</b> {}</p><script>run()</script>",
        "- _{}_&#32;{}\n\n```\nrun()\n```",
        "[{}](x) {}<br />",
    )
    return wrappings[number % len(wrappings)].format(first, rest)


def sentences_in(dataset):
    return {*dataset.train["text"].to_pylist(), *dataset.dev["text"].to_pylist()} | {
        case.source for case in dataset.test_cases
    }


def test_rows_are_learnt_without_their_markup(init, reviews, write_csv):
    rows = reviews(120, "pos") + reviews(120, "neg")
    write_csv([*((marked_up(text, n), label) for n, (text, label) in enumerate(rows)), ("<hr>", "pos")])
    assert "1 empty" in init("--data", "reviews.csv").stdout
    assert "<b>" in Path("../reviews.csv").read_text()
    assert sentences_in(load_dataset(load_params().data)) == {text for text, _ in rows}


def test_so_are_pairs(init, reviews, tmp_path):
    pairs = [(a, b) for (a, _), (b, _) in zip(reviews(150, "neg"), reviews(150, "pos"), strict=True)]
    with (tmp_path / "pairs.csv").open("w", newline="") as file:
        marked = ((marked_up(a, n), marked_up(b, n + 1)) for n, (a, b) in enumerate(pairs))
        csv.writer(file).writerows([("neg", "pos"), *marked])
    init("--pairs", "pairs.csv")
    dataset = load_dataset(load_params().data)
    found = {(row.source, row.output) for row in dataset.pairs if row.style == "neg"}
    cases = {(row.source, *row.references) for row in dataset.test_cases if row.style == "neg"}
    assert found and cases and found | cases <= set(pairs)
