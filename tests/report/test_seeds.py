"""The report of a workspace whose systems have several seeds."""

import csv
import json
from pathlib import Path

import pytest
from made_up_workspace import made_up_cases, set_scores, write_workspace
from operating import change_settings

from restyle.config.params import load_params
from restyle.tasks.report.answer import Answer
from restyle.tasks.report.artifacts import Artifacts
from restyle.tasks.report.build import build
from restyle.tasks.report.contents import Contents
from restyle.tasks.report.provenance import Provenance

CASES = made_up_cases(100)
SYSTEMS = {
    "tsst": {"method": "tsst", "seeds": [1, 2, 3]},
    "close": {"method": "tsst", "noise": 0.5, "seeds": [4, 5, 6]},
    "far": {"method": "tsst", "dropout": 0.5},
}
# `close` is 12 points behind, which a paired test sees, and the spreads are 10 and 5.
ACCEPTABLE = {
    **{"tsst": 70, "tsst-seed2": 80, "tsst-seed3": 90},
    **{"close": 63, "close-seed5": 68, "close-seed6": 73},
    **{"far": 55, "theirs": 88},
}


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_workspace(
        tmp_path,
        CASES,
        systems=SYSTEMS,
        external={"theirs": {"kind": "published"}},
        speeds={"tsst": 100, "tsst-seed2": 200, "tsst-seed3": 600},
        report={"title": "Seeds", "resamples": 200, "explorer_sentences": 10},
    )
    for run, count in ACCEPTABLE.items():
        set_scores(run, acceptable=lambda case, count=count: float(case < count))


def read(stale=()):
    params = load_params()
    artifacts, provenance = Artifacts(params, stale), Provenance(params)
    contents = Contents(artifacts, provenance)
    return Answer(params, contents, artifacts, provenance), contents


def table(name, *keys):
    with Path(f"reports/tables/{name}.csv").open() as file:
        return {row["system"]: tuple(row[key] for key in keys) for row in csv.DictReader(file)}


def test_every_file_has_one_row_a_system_and_each_seed_has_a_table_of_its_own():
    build(load_params())
    rows = table("leaderboard", "seeds", "acceptable", "acceptable_spread", "speed", "minutes")
    assert list(rows) == ["human", "theirs", "tsst", "close", "far"]
    assert (rows["tsst"], rows["far"]) == (
        ("3", "80.0", "10.0", "300.0", "3.0"),
        ("1", "55.0", "", "250.0", "3.0"),
    )
    seeds = table("seeds", "owner", "seed", "acceptable")
    assert list(seeds) == list(ACCEPTABLE)[:6]
    assert (seeds["tsst-seed3"], seeds["close"]) == (("tsst", "3", "90.0"), ("close", "4", "63.0"))
    assert "train-tsst-seed3" in Path("reports/tables/costs.csv").read_text()
    assert not Path("reports/charts/training-shared.svg").exists()

    metrics = json.loads(Path("reports/metrics.json").read_text())
    assert list(metrics) == list(rows) and "seeds" not in metrics["far"]
    assert [metrics["close"][key] for key in ("acceptable", "acceptable_spread", "seeds")] == [68, 5, 3]
    assert "| 3 | *80.0* | 10.0 |" in Path("reports/tables/leaderboard.md").read_text()
    assert r"Seeds & Acceptable & Acceptable $\pm$ &" in Path("reports/tables/leaderboard.tex").read_text()
    assert 'data-name="seeds"' in Path("reports/index.html").read_text()


def test_a_difference_that_a_paired_test_sees_holds_only_beyond_the_spread():
    answer, contents = read()
    assert answer.sentence().endswith("here, scores 8.0 points higher, which may be noise.")
    details = answer.details()
    assert details["Lead"].startswith(
        "The spread between seeds is too wide to tell it from close. It is ahead of far"
    )
    assert details["Seeds"].startswith("The mean of 3 seeds is ")
    assert details["Seeds"].endswith("are of seed 1, which scores 70.0%.")
    assert details["Made elsewhere"].endswith("within its spread between seeds.")
    ablations = {row["system"]: row for row in contents.ablations.rows if row["parent"]}
    assert {name: row["verdict"] for name, row in ablations.items()} == {
        "close": "within the spread",
        "far": "worse",
    }
    assert ablations["close"]["p"] < 0.05
    [acceptable] = (field for field in contents.leaderboard.fields if field.key == "acceptable")
    marks = {row["system"]: acceptable.cell(row).mark for row in contents.leaderboard.rows}
    assert marks == {"human": "", "theirs": "best", "tsst": "tied", "close": "", "far": ""}


def test_a_removed_stale_or_unscored_seed_is_in_no_mean():
    change_settings(Path.cwd(), {"systems.tsst.seeds": [1, 2, 9]})
    answer, contents = read(stale={"close-seed6"})
    rows = {row["system"]: (row["seeds"], row["acceptable"]["value"]) for row in contents.leaderboard.rows}
    assert (rows["tsst"], rows["close"]) == ((2, 75), (2, 65.5))
    assert [row["system"] for row in contents.seeds.rows] == ["tsst", "tsst-seed2", "close", "close-seed5"]
    warnings = " ".join(answer.warnings())
    assert (
        "test set: tsst-seed9." in warnings and "other settings or data made them: close-seed6." in warnings
    )


def test_one_seed_that_only_copies_flags_its_system():
    set_scores("tsst-seed2", copied=lambda case: True)
    answer, _ = read()
    assert answer.system == "close"
    assert "tsst only copies its input under seed 2." in answer.warnings()
