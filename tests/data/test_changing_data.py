"""A table that is exported again, with nobody watching, is read as it was or not at all."""

import json
import random
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from restyle.artifacts import layout
from restyle.config.editing import with_values
from restyle.config.params import load_params
from restyle.corpora.preparing import load_dataset
from restyle.errors import RestyleError
from restyle.tasks import preprocess
from restyle.workspace.upgrading import upgrade


@pytest.fixture
def rows(reviews):
    return reviews(120, "negative") + reviews(120, "positive")


def corpus():
    dataset = load_dataset(load_params().data)
    return dataset.styles, sorted(dataset.train["text"].to_pylist()), dataset.test_cases


def set_values(**data):
    changes = {("data", key): value for key, value in data.items()}
    layout.PARAMS.write_text(with_values(layout.PARAMS.read_text(), changes))


def test_a_new_column_with_a_more_usual_name_is_not_read(init, rows, write_csv):
    write_csv(rows, header=("Review", "stars"))
    init("--data", "reviews.csv")
    before = corpus()
    assert (load_params().data.text, load_params().data.label) == ("Review", "stars")
    later = [(text.replace("The ", ""), "other", text, label) for text, label in rows]
    write_csv(later, header=("text", "label", "review", "Stars"))
    assert corpus() == before


@pytest.mark.parametrize("name", ["reviews.csv", "reviews.txt"])
@pytest.mark.parametrize(("header", "lost"), [(("text", "stars"), "review"), (("review", "label"), "stars")])
def test_a_run_stops_when_its_column_is_gone(init, rows, write_csv, name, header, lost):
    write_csv(rows, name, ("review", "stars"))
    init("--data", name)
    write_csv(rows, name, header)
    with pytest.raises(RestyleError, match=rf"has no column '{lost}'\. Its columns are .* data\."):
        corpus()


def test_tables_may_call_their_columns_differently(init, rows, write_csv):
    write_csv(rows[:120], "a.csv", ("review", "label"))
    write_csv(rows[120:], "b.csv", ("comment", "label"))
    init("--data", "a.csv", "b.csv")
    before = corpus()
    assert (load_params().data.text, len(before[0])) == (["review", "comment"], 2)
    write_csv([("Other words.", *row) for row in rows[:120]], "a.csv", ("text", "review", "label"))
    assert corpus() == before
    write_csv([("Other words.", *row) for row in rows[:120]], "a.csv", ("comment", "review", "label"))
    with pytest.raises(RestyleError, match="each of 'comment', 'review' could be the text column"):
        corpus()


def test_pairs_keep_their_columns_and_a_column_of_references_its_name(init, rows, write_csv):
    pairs = [(old, new) for (old, _), (new, _) in zip(rows[:120], rows[120:], strict=True)]
    write_csv(pairs, "pairs.csv", ("negative", "positive"))
    write_csv(
        [(f"So: {text}", label, f"No: {text}") for text, label in rows], header=("text", "label", "ref")
    )
    init("--pairs", "pairs.csv", "--data", "reviews.csv")
    before = corpus()
    noted = [(f"Checked by desk {n} today.", *pair) for n, pair in enumerate(pairs)]
    write_csv(noted, "pairs.csv", ("note", "Negative", "Positive"))
    assert corpus() == before
    write_csv([(f"So: {text}", label) for text, label in rows])
    with pytest.raises(RestyleError, match="has no column 'ref'"):
        corpus()
    write_csv(noted, "pairs.csv", ("note", "old", "positive"))
    with pytest.raises(RestyleError, match="no header with two of the columns 'negative', 'positive'"):
        corpus()


def test_a_label_keeps_its_style_in_any_letter_case(init, rows, write_csv):
    write_csv(rows)
    init("--data", "reviews.csv")
    before = corpus()
    write_csv([(text, label.title()) for text, label in rows])
    assert corpus() == before


def test_a_workspace_that_left_them_open_gets_what_it_last_trained_on(init, rows, write_csv, capsys):
    write_csv(rows, header=("the customer's review", "stars"))
    init("--data", "reviews.csv", "--text", "the customer's review")
    preprocess.run(load_params())
    before = corpus()
    summary = json.loads(layout.SUMMARY.read_text())
    del summary["chosen"]  # as earlier releases wrote it
    layout.SUMMARY.write_text(json.dumps(summary))
    set_values(text=None, label=None, styles=None)
    later = [(text.replace("The ", ""), text, label.upper()) for text, label in rows]
    write_csv(later, header=("text", "the customer's review", "stars"))
    assert upgrade(Path()).data.text == "the customer's review"
    assert "data.label: stars" in capsys.readouterr().err
    assert corpus() == before


@pytest.mark.parametrize("seed", range(3))
def test_a_sentence_keeps_its_split_however_the_rows_are_ordered(reviews, write_csv, load, seed):
    draw = random.Random(seed)
    rows = []
    for label in ("good", "bad"):
        sentences = [text for text, _ in reviews(500, label)]
        sentences += [text.replace("The", "THE") for text in sentences[:100]]
        rows += [(" ".join(draw.sample(sentences, draw.randint(1, 3))), label) for _ in range(400)]

    def splits():
        dataset = load(write_csv(rows))
        return [sorted(part["text"].to_pylist()) for part in (dataset.train, dataset.dev)], set(
            dataset.test_cases
        )

    before = splits()
    draw.shuffle(rows)
    assert splits() == before


@pytest.mark.parametrize("names", [("no", "yes"), ("Off", "ON"), ("1:30", "=")])
def test_styles_keep_their_names_when_dvc_writes_the_settings_again(init, reviews, write_csv, names):
    write_csv([row for name in names for row in reviews(110, name)])
    init("--data", "reviews.csv", "--to", names[1], f"--label-as=other={names[0]}", "--keeps", "topic")
    before, as_dvc_does = load_params(), YAML()
    as_dvc_does.dump(as_dvc_does.load(layout.PARAMS), layout.PARAMS)
    assert load_params() == before
