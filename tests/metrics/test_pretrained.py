"""The judges of meaning and fluency, with their real models, and `restyle judge`."""

import csv

import pytest
import torch
from typer.testing import CliRunner

from restyle.cli.app import app
from restyle.errors import RestyleError
from restyle.metrics.pretrained import PretrainedJudges
from restyle.metrics.settings import JudgeModels
from restyle.metrics.tables import is_english

SOURCE = "hey, the damn train leaves at 5 so hurry up"
CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def judges():
    return PretrainedJudges(JudgeModels(), "meaning", CPU, english=True)


def passing(judge, source, outputs):
    return [
        output
        for output, score in zip(outputs, judge([source] * len(outputs), outputs), strict=True)
        if score >= 0.5
    ]


def test_other_words_keep_the_meaning_and_the_same_words_may_lose_it(judges):
    good = [SOURCE, "Please be quick, as the train departs at 5."]
    bad = ["hey, the damn train does not leave at 5 so do not hurry up", "I like trains.", "", "   "]
    assert passing(judges.meaning.meaning, SOURCE, good + bad) == good


def test_a_change_of_sentiment_keeps_the_topic_but_not_the_meaning(judges):
    source, outputs = (
        "The soup was cold and the waiter was rude.",
        ["The soup was hot and the waiter was kind.", "Great parking!"],
    )
    topic = PretrainedJudges(JudgeModels(), "topic", CPU, english=True)
    assert passing(topic.meaning.meaning, source, outputs) == outputs[:1]
    assert passing(judges.meaning.meaning, source, outputs) == []


def test_a_recall_and_a_precision_that_nearly_cancel_do_not_pass():
    judge = PretrainedJudges(JudgeModels(), "topic", CPU, english=True).meaning
    cosines = torch.tensor([[0.3, 0.3], [-0.92, -0.92]])  # a recall of -0.31, and a precision of 0.3
    judge.vector_cache = {"Source": cosines, "Output": torch.eye(2)}
    assert judge.meaning(["Source"], ["Output"])[0] < 0.5


def test_loops_empty_strings_and_word_salad_are_not_fluent(judges):
    good = ["Hey, the train leaves at 5, so hurry up.", "hey , the train leaves at 5 so hurry up"]
    loops = [
        "x" * 300,
        "x " * 300,
        "5 " * 12,
        "The train leaves" + " !" * 30,
        "good " * 6,
        "The train leaves soon. " * 3,
        "Hey, the the the train leaves.",
    ]
    bad = ["", " ", "!!!", "up hurry 5 the at so leaves train", "hey, the train leaves a so hurry of"]
    assert passing(judges.fluency, SOURCE, good + loops + bad) == good
    assert passing(judges.fluency, "good " * 6, ["good " * 6]) == []


def test_a_score_does_not_depend_on_the_other_rows(judges):
    outputs = ["Hurry, the train leaves at 5.", "The bus is late.", "Hurry, the plane leaves at 9."]
    together = judges.score([SOURCE] * 3, outputs)
    judges.clear_caches()
    assert judges.score([SOURCE], outputs[2:])[0] == pytest.approx(together[2], abs=0.002)


@pytest.mark.parametrize(
    ("texts", "english"),
    [
        (["Great food, friendly staff.", "Worst pizza ever."] * 20, True),
        (["Это ужасный сервис."], False),
        (["Le repas était froid."], False),
        (["Wir haben lange auf das Essen gewartet", "La comida es muy mala"], False),
        (["The café was closed, and they did not tell us."], True),
    ],
)
def test_a_tables_language_is_that_of_its_sources(texts, english):
    assert is_english(texts, JudgeModels()) == english


def judged(tmp_path, text, *options):
    (tmp_path / "in.csv").write_text(text, encoding="utf-8")
    paths = "--input", str(tmp_path / "in.csv"), "--output", str(tmp_path / "out.csv")
    done = CliRunner().invoke(app, ["judge", *paths, *options], catch_exceptions=False)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=";")), done.stderr


def test_the_command_keeps_rows_and_columns_and_needs_no_workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = "My run\nid;Source;Output;meaning\n007;The soup was cold.;The soup was hot.;3\n;;;\n8;Bad;;1\n"
    (title, header, good, blank, empty), said = judged(tmp_path, text, "--keeps", "topic")
    assert (title, header) == (["My run"], ["id", "Source", "Output", "meaning", "meaning_2", "fluency"])
    assert good[:4] == ["007", "The soup was cold.", "The soup was hot.", "3"]
    assert all(0.5 < float(score) <= 1 for score in good[4:])
    assert (blank, empty[4:]) == ([""] * 6, ["0", "0"])
    assert said.endswith("Of 2 rewrites, 1 keep the topic, and 1 are fluent.\n")


def test_in_another_language_fluency_is_not_measured(tmp_path):
    source = "Этот дурацкий поезд опять опоздал"
    rows, said = judged(
        tmp_path, f"source;output\n{source};Этот поезд опять опоздал\n{source};Я люблю мороженое\n"
    )
    assert [(float(row[2]) >= 0.5, row[3]) for row in rows[1:]] == [(True, ""), (False, "")]
    assert "fluency is not measured" in said


def test_a_table_without_outputs_is_refused_by_name(tmp_path):
    with pytest.raises(RestyleError, match=r"has no output column\. Its columns are 'source', 'score'"):
        judged(tmp_path, "source;score\nHello;1\n")
    assert not (tmp_path / "out.csv").exists()
