import csv
import json
import re

import pyarrow.parquet as pq
import pytest
from made_up_workspace import made_up_cases, write_workspace

from restyle.artifacts import layout
from restyle.artifacts.parquet import read_table, write_table
from restyle.artifacts.schemas.corpus import CASES
from restyle.artifacts.schemas.scores import SCORES
from restyle.errors import RestyleError
from restyle.tasks.report.artifacts import Artifacts
from restyle.tasks.report.build import build
from restyle.tasks.report.charts.results import _trend
from restyle.tasks.report.summary import show


def table(reports, name):
    with (reports / "tables" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_metrics_has_the_systems_of_the_settings_and_the_promised_measures(comparison):
    metrics = json.loads((comparison / "metrics.json").read_text())
    assert list(metrics) == ["human", "tsst", "short", "short-k1", "short-no-bow", "wide", "copy"]
    assert list(metrics["tsst"]) == [
        "acceptable",
        "usable",
        "joint",
        "accuracy",
        "self_bleu",
        "ref_bleu",
        "multi_bleu",
        "ppl",
        "ppl_paper",
        "gm",
        "chrf",
        "checked_accuracy",
    ]
    assert [metrics[name]["joint"] for name in ("tsst", "short", "copy")] == [90, 80, 40]
    assert (metrics["copy"]["self_bleu"], metrics["copy"]["ppl"]) == (100, 100)
    assert "Left out, for want of scores on this test set: lost." in (comparison / "index.html").read_text()


def test_the_leaderboard_has_intervals_tests_costs_and_remarks(comparison):
    rows = {row["system"]: row for row in table(comparison, "leaderboard")}
    assert float(rows["tsst"]["joint_low"]) == pytest.approx(84, abs=1.5)  # 90 - 1.96 * 3
    assert float(rows["tsst"]["joint_high"]) == pytest.approx(96, abs=1.5)
    assert rows["tsst"]["p"] == rows["human"]["p"] == ""
    assert float(rows["short"]["p"]) < 0.01  # though their intervals overlap: the test is paired
    assert (rows["wide"]["minutes"], rows["wide"]["speed"]) == ("3.0", "250.0")
    assert (rows["copy"]["remarks"], rows["short"]["remarks"]) == ("only copies its input", "shorter budget")
    markdown = (comparison / "tables/leaderboard.md").read_text()
    assert re.search(r"\| tsst \| labels \| \*\*90\.0\*\* \| 8\d\.\d \| 9\d\.\d \|", markdown)
    assert "synthetic" in markdown
    assert "not the benchmark's official" in markdown


def test_accuracy_after_the_checker_is_a_figure_apart_and_older_scores_are_marked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    systems = {"tsst": {"method": "tsst"}, "pto": {"method": "pto"}}
    params = write_workspace(tmp_path, made_up_cases(20), systems=systems)
    new, old = (layout.SCORES / f"{name}.parquet" for name in systems)
    rows = [
        row | {"accurate": row["case"] < 18, "checked_accurate": row["case"] < 15}
        for row in read_table(new, SCORES).to_pylist()
    ]
    write_table(new, SCORES, rows)
    lacking = ["attempt", "checked_accurate", "acceptable", "source_acceptable"]
    pq.write_table(read_table(new, SCORES).drop_columns(lacking), old)
    build(params)

    metrics = json.loads((layout.REPORTS / "metrics.json").read_text())
    shown = {row["system"]: row for row in table(layout.REPORTS, "leaderboard")}
    for figures in (metrics, shown):
        found = [float(figures[name][key]) for name in systems for key in ("accuracy", "checked_accuracy")]
        assert found == [90, 75, 90, 90]
    page = (layout.REPORTS / "index.html").read_text()
    assert "The scores of pto are from an earlier release" in page
    for text in (page, (layout.REPORTS / "tables/leaderboard.md").read_text()):
        assert "GM are of every attempt" in text


def test_each_direction_is_scored_apart(comparison):
    joint = {
        row["direction"]: row["joint"] for row in table(comparison, "directions") if row["system"] == "tsst"
    }
    assert joint == {"negative → positive": "100.0", "positive → negative": "80.0"}


def test_an_ablation_is_compared_with_the_system_on_its_own_budget(comparison):
    rows = [(row["system"], row["changes"], row["gain"]) for row in table(comparison, "ablations")]
    assert rows == [
        ("tsst", "", ""),
        ("short", "budget.steps: 0", "-10.0"),
        ("wide", "beam: 9", "-40.0"),
        ("short", "", ""),
        ("short-no-bow", "losses.bow: 0.0", "-20.0"),
    ]
    assert [row["system"] for row in table(comparison, "neighbours")] == ["short-k1", "short"]
    assert "trained for less than the preset" in (comparison / "tables/neighbours.tex").read_text()


def test_charts_and_curves_are_files_beside_the_page(comparison):
    charts = {path.stem for path in (comparison / "charts").glob("*.svg")}
    assert charts == {
        "acceptable",
        "usable",
        "joint",
        "answered",
        "tradeoff",
        "strengths",
        "neighbours",
        "ablations",
        "training-tsst",
    }
    assert (
        (comparison / "curves/train-short.policy.loss.csv").read_text().startswith("step,value\n1,2\n2,1\n")
    )
    assert [row["accuracy"] for row in table(comparison, "strengths")[:3]] == ["0.0", "50.0", "100.0"]
    assert (comparison / "benchmarks/kept.md").read_text() == "kept"


def test_a_system_has_one_colour_in_every_chart_and_on_the_page(comparison):
    page = (comparison / "index.html").read_text()
    keys = {(name, colour) for colour, name in re.findall(r'--colour: (#\w+)">([\w-]+)<', page)}
    colours = {name: colour for name, colour in keys if name not in ("human", "copy")}
    assert (len(keys), len(set(colours.values()))) == (7, 5)

    def systems_in(chart):
        svg = (comparison / f"charts/{chart}.svg").read_text()
        return {name for name, colour in colours.items() if colour in svg}

    assert systems_in("acceptable") == systems_in("answered") == systems_in("tradeoff") == set(colours)
    assert systems_in("ablations") == {"short", "wide", "short-no-bow"}
    assert systems_in("neighbours") == {"short"}
    assert systems_in("training-tsst") == set(colours) - {"wide"}


def test_a_training_panel_names_its_phase_and_both_axes(comparison):
    texts = re.findall(r"<!-- (.*) -->", (comparison / "charts/training-tsst.svg").read_text())
    assert {"Phase: policy", "Step", "Loss", "short-no-bow"} <= set(texts)


def test_only_the_page_holds_sentences(comparison):
    holding = [path.name for path in comparison.rglob("*.*") if b"case17" in path.read_bytes()]
    assert holding == ["index.html"]


def test_without_references_their_measures_are_null(awkward):
    metrics = json.loads((awkward / "metrics.json").read_text())
    assert list(metrics) == ["pto"]
    assert [name for name, value in metrics["pto"].items() if value is None] == [
        "ref_bleu",
        "multi_bleu",
        "gm",
        "chrf",
    ]
    assert "is weak: it is right on only 61.0%" in (awkward / "index.html").read_text()


def test_styles_names_stay_text_in_every_format(awkward):
    directions = [row["direction"] for row in table(awkward, "directions")]
    assert len(directions) == 10
    assert "'=1+1 → a|b" in directions
    markdown = (awkward / "tables/directions.md").read_text()
    assert "<script>" not in markdown
    assert r"a\|b" in markdown
    assert r"$\$$x\textasciicircum{}\{ 100\% $\to$ e" in (awkward / "tables/directions.tex").read_text()


def test_a_higher_quality_answers_fewer_inputs_and_better(comparison):
    rows = {row["min_quality"]: row for row in table(comparison, "answered") if row["system"] == "short"}
    assert [(rows[least]["answered"], rows[least]["acceptable"]) for least in ("0.0", "0.5")] == [
        ("100.0", "80.0"),
        ("80.0", "100.0"),
    ]


def test_the_caption_on_least_quality_says_for_which_systems_it_helps():
    curves = {"rising": (60, 80), "falling": (60, 50), "flat": (60, 60)}
    rows = [{"system": name, "acceptable": share} for name, curve in curves.items() for share in curve]
    assert _trend(rows).endswith("are better for rising, and are no better for falling, flat.")


def test_outside_english_fluency_is_not_measured_and_the_labels_are_not_blamed(tmp_path, monkeypatch):
    systems = {"pto": {"method": "pto"}}
    params = write_workspace(
        tmp_path, made_up_cases(20), judge_accuracy=70, commonest=["это"], systems=systems
    )
    monkeypatch.chdir(tmp_path)
    build(params)
    assert {(row["fluency"], row["fluent"]) for row in table(layout.REPORTS, "leaderboard")} == {
        ("not measured",) * 2
    }
    page = (layout.REPORTS / "index.html").read_text()
    assert "set presets.quick.judges.style.model to one that does, such as" in page
    assert "Check the labels" not in page


def test_scores_of_another_test_set_are_not_reported(tmp_path, monkeypatch):
    params = write_workspace(tmp_path, made_up_cases(6), systems={"pto": {"method": "pto"}})
    monkeypatch.chdir(tmp_path)
    write_table(layout.TEST_CASES, CASES, made_up_cases(6)[::-1])
    with pytest.raises(RestyleError, match="no scores to report"):
        Artifacts(params)


def test_a_run_ends_with_rewrites_and_the_path(tmp_path, monkeypatch, capsys):
    cases = made_up_cases(20)
    cases[13]["source"] = "The staff were rude."
    params = write_workspace(tmp_path, cases, systems={"pto": {"method": "pto"}})
    monkeypatch.chdir(tmp_path)
    show(params)
    lines = capsys.readouterr().out.strip().splitlines()
    assert lines[:2] == ["Some rewrites by pto:", "  The staff were rude."]
    assert lines[-1] == f"Report: {tmp_path / 'reports/index.html'}"
