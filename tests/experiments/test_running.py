"""A tiny experiment on the sample, through Prefect and DVC, with the stages in this process."""

import csv
import io
import json
import re
import shutil
import statistics
from contextlib import redirect_stdout
from pathlib import Path

import pytest
import yaml
from operating import built_once, repro

from restyle.cli.app import app
from restyle.corpora.sample import load_sample
from restyle.errors import RestyleError
from restyle.experiments import catalogue, records
from restyle.flows.commands import Dvc
from restyle.metrics.surprisal import LazyModel

pytestmark = pytest.mark.slow

BRIEF = {"budget": {"steps": 2}}
CORPUS = {
    "data": {"benchmark": "sample", "length_limit": 6, "train_limit": 200},
    "systems": {"pto": {"method": "pto", "seeds": [1, 2], "learned_choice": True, "policy": {"steps": 2}}},
    "variants": {"eager": {"system": "pto", "p_stop": 0.0, "steps": 1}},
    "external": {"copy": {"kind": "copy"}},
    "decoding": {"pto": {"p_stop": 1.0}},
    "presets": {
        "faithful": {
            "pretrain": dict.fromkeys(("forward", "backward", "classifier", "stop"), BRIEF),
            "judges": {"style": BRIEF, "ngram": {"order": 2, "sentences": 500}},
        }
    },
}
OURS = [
    {"title": "Full", "system": "pto", "paper": "91.5 29.80 -"},
    {"title": "Eager", "system": "eager"},
]
OTHERS = [
    {"title": "Copy", "system": "copy"},
    {"title": "Human", "system": "human"},
    {"title": "Unseen", "paper": "12.3 N/A -"},
]
RUNS = {"pto", "pto-seed2", "eager", "eager-seed2", "copy", "human"}


def experiment(rows, **more):
    measures = {"accuracy": "Acc", "self_bleu": "s-BLEU", "topic_fit": "Topic fit"}
    part = {"corpus": "tiny", "title": "Sample", "full": "pto", "rows": rows}
    return {
        "title": "Tiny",
        "place": "Nowhere",
        "note": "A note.",
        "measures": measures,
        "parts": [part],
    } | more


def write_catalogue(folder, monkeypatch, **changes):
    experiments = {
        "table": experiment(OURS + OTHERS),
        "figure": experiment([row | {"at": at} for at, row in enumerate(OURS)], axis="Eagerness"),
        "choice": experiment(OURS[:1], lines={"phase": "policy", "prefix": "share ", "title": "Share"}),
    }
    values = {"shared": catalogue.load_catalogue().shared, "corpora": {"tiny": CORPUS | changes}}
    (folder / "catalogue.yaml").write_text(
        yaml.safe_dump(values | {"experiments": experiments}, sort_keys=False)
    )
    monkeypatch.setattr(catalogue, "PATH", folder / "catalogue.yaml")


def command(*arguments):
    with redirect_stdout(io.StringIO()) as printed:
        app(["experiment", *arguments], standalone_mode=False)
    return printed.getvalue()


def enter(folder, monkeypatch, prefect_server, fail_at=None):
    """Gives the list of the stages that run."""
    ran = []

    def run(self, *arguments, **options):
        if arguments[-1] == fail_at:
            raise RestyleError("the power failed")
        ran.extend(repro(Path.cwd(), arguments[-1], single_item="--single-item" in arguments))

    monkeypatch.chdir(folder)
    monkeypatch.setenv("PREFECT_API_URL", prefect_server)
    monkeypatch.setenv("PREFECT_HOME", str(folder / "prefect-home"))
    monkeypatch.setattr(Dvc, "run", run)
    monkeypatch.setattr(LazyModel, "model", property(lambda self: pytest.fail("a slow judge was loaded")))
    write_catalogue(folder, monkeypatch)
    return ran


def saved(folder=Path()):
    return {path.stem: json.loads(path.read_text()) for path in folder.glob("experiments/scores/tiny/*.json")}


def cells(page, title):
    return [cell.strip() for cell in re.search(rf"^\| {title} .*", page, re.MULTILINE)[0].split("|")[2:-1]]


@pytest.fixture(scope="session")
def finished(tmp_path_factory, prefect_server):
    """An experiment that failed in its second seed, and was then run again."""

    def build(folder):
        with pytest.MonkeyPatch.context() as monkeypatch:
            enter(folder, monkeypatch, prefect_server, fail_at="index@pto-seed2")
            with pytest.raises(RestyleError, match="the power failed"):
                command("run", "table", "--workers", "1")
            early = list(saved())
            ran = enter(folder, monkeypatch, prefect_server)
            command("run", "table", "--workers", "1")
        (folder / "seen.json").write_text(json.dumps({"early": early, "ran": ran}))

    return built_once(tmp_path_factory, "experiment", build)


@pytest.fixture
def ran(finished, tmp_path, monkeypatch, prefect_server):
    """A new machine, which has the scores and no workspace."""
    shutil.copytree(finished / "experiments/scores", tmp_path / "experiments/scores")
    return enter(tmp_path, monkeypatch, prefect_server)


def test_each_run_is_kept_as_it_ends_and_the_rest_follow(finished):
    seen = json.loads((finished / "seen.json").read_text())
    assert set(seen["early"]) == {"pto", "eager", "copy", "human"}
    assert seen["ran"] and all(stage.endswith("-seed2") for stage in seen["ran"])
    assert set(saved(finished)) == RUNS
    assert (finished / "experiments/workspaces/.gitignore").read_text() == "*\n"


def test_a_runs_file_has_its_own_scores_curves_and_origin_and_no_sentence(finished):
    runs = saved(finished)
    assert runs["copy"]["scores"]["self_bleu"] == 100 and "topic_fit" not in runs["copy"]["scores"]
    assert set(runs["human"]["scores"]) == {"accuracy", "self_bleu", "ppl_paper", "topic_fit"}
    assert runs["human"]["scores"]["topic_fit"] > 0
    assert runs["eager"]["scores"]["self_bleu"] < runs["pto"]["scores"]["self_bleu"]
    second = runs["pto-seed2"]
    assert second["settings"]["training_seed"] == 2 and second["curves"] != runs["pto"]["curves"]
    assert {"train-pto-seed2", "pretrain-forward"} < set(second["cpu_minutes"])
    assert {"commit", "training", "rewriting", "measure"} < set(second["code"])
    text = json.dumps(runs).lower()
    assert not any(case.source.lower() in text for case in load_sample().test_cases)


def test_a_new_machine_writes_the_table_and_runs_nothing(ran):
    page, runs = command("run", "table"), saved()
    assert not ran and not Path("experiments/workspaces").exists()
    assert "experiments/table.md\nexperiments/table.csv\n" in page
    figures = [runs[run]["scores"]["self_bleu"] for run in ("eager", "eager-seed2")]
    mean, deviation = statistics.mean(figures), statistics.stdev(figures)
    assert cells(page, "Eager")[3] == f"{mean:.2f} ± {deviation:.2f}"
    assert "s-BLEU lower" in cells(page, "Eager")[-1] and not cells(page, "Human")[-1]
    assert cells(page, "Full")[3].endswith(" (29.80)")
    assert cells(page, "Unseen") == ["none: the paper's figures", "", "(12.3)", "(N/A)", "", ""]
    assert cells(Path("experiments/table.md").read_text(), "Eager") == cells(page, "Eager")
    rows = {
        row["system"]: row for row in csv.DictReader(Path("experiments/table.csv").read_text().splitlines())
    }
    assert float(rows["eager"]["self_bleu_spread"]) == pytest.approx(deviation, abs=0.001)
    assert (rows["pto"]["seeds"], rows["unseen"]["accuracy_reported"]) == ("2", "12.3")


def test_and_it_makes_only_the_run_that_is_missing(ran):
    before = saved()["copy"]
    Path("experiments/scores/tiny/copy.json").unlink()
    assert re.search(r"table +5 of 6 +Nowhere +Tiny", command("list"))
    command("run", "table", "--workers", "1")
    assert "measure@copy" in ran and not any(stage.startswith(("train", "pretrain")) for stage in ran)
    assert saved()["copy"]["scores"] == before["scores"]


def test_figures_are_drawn_from_the_same_runs(ran):
    for name, labels in {"figure": ["Eagerness", "s-BLEU"], "choice": ["Rep", "Full, seed 2"]}.items():
        command("run", name)
        assert all(f"<!-- {label} -->" in Path(f"experiments/{name}.svg").read_text() for label in labels)
        assert f"({name}.svg)" in Path(f"experiments/{name}.md").read_text()
    assert not ran


def test_a_run_of_other_settings_or_data_is_never_shown(ran, tmp_path, monkeypatch):
    command("run", "figure")
    write_catalogue(tmp_path, monkeypatch, variants={"eager": {"system": "pto", "p_stop": 0.1}})
    page = command("run", "table", "--no-train")
    assert (
        cells(page, "Eager") == ["ours", "2 of 2 missing", "", "", "", ""] and cells(page, "Full")[1] == "2"
    )
    monkeypatch.setattr(records, "_benchmarks_hash", lambda benchmark: "other")
    assert re.search(r"table +0 of 6", command("list"))
    assert cells(command("run", "figure", "--no-train"), "Full")[1:3] == ["2 of 2 missing", "(91.5)"]
    assert not ran and not Path("experiments/figure.svg").exists()


def test_a_damaged_file_is_named_and_kept(ran):
    Path("experiments/scores/tiny/pto.json").write_text("<<<<<<< HEAD\n")
    with pytest.raises(RestyleError, match=r"pto\.json is damaged"):
        command("run", "table")
    assert not ran
