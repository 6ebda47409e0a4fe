"""The real graph, on copies of the sample's workspace."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from operating import DVC, change_settings, copy_workspace, prepare, restyle, started, wait_until
from releasing import change_a_byte

from restyle.flows.plan import make_plan

pytestmark = pytest.mark.slow


@pytest.fixture
def root(sample_workspace, tmp_path, monkeypatch):
    root = copy_workspace(sample_workspace, tmp_path / "copy")
    monkeypatch.chdir(root)
    prepare(root)
    return root


def dvc(*arguments):
    done = subprocess.run([*DVC, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_second_run_does_nothing_and_shows_the_rewrites(root):
    run = restyle(root, "run")
    assert (run.returncode, run.stderr) == (0, "")
    assert run.stdout.startswith("Everything is up to date.\n\nSome rewrites by graft:\n")
    assert run.stdout.endswith(f"Report: {root / 'reports/index.html'}\n")


def test_a_decoding_setting_retrains_nothing(root):
    change_settings(root, {"decoding.graft.beam": 2})
    dvc("repro", "config")
    assert set(json.loads(dvc("status", "--json"))) == {"transfer@graft", "report"}
    stale = [stage for stage in make_plan().stale if "-variant@" not in stage]
    assert stale == ["transfer@graft", "evaluate@graft", "report"]


def test_dvc_shows_metrics_and_plots_and_runs_an_experiment(root):
    assert "graft.joint" in dvc("metrics", "show", "--md")
    dvc("plots", "show")
    assert "train-graft" in Path("dvc_plots/index.html").read_text()
    for setting in (["user.name", "tester"], ["user.email", "tester@localhost"]):
        subprocess.run(["git", "config", *setting], check=True)
    subprocess.run(["git", "add", ".dvc", ".dvcignore", "dvc.yaml", "dvc.lock", "params.yaml"], check=True)
    subprocess.run(["git", "commit", "--quiet", "--no-gpg-sign", "--message", "Start"], check=True)
    assert dvc("exp", "run", "--set-param", "++report.title=Trial").count("Running stage") == 2
    assert "Trial" in Path("reports/index.html").read_text()


def test_killed_training_resumes_to_the_same_bytes(root):
    weights = Path("data/pretrained/forward.safetensors")
    unbroken = weights.read_bytes()
    weights.unlink()
    stage = sys.executable, "-m", "restyle.tasks", "pretrain", "forward"
    with started(root, *stage, env={"RESTYLE_CHECKPOINT_SECONDS": "0.5"}) as first:
        wait_until(lambda: list(Path(".restyle/checkpoints").glob("*/*/[!.]*.safetensors")), first)
    assert not weights.exists()
    assert "resuming from a checkpoint" in subprocess.run(stage, capture_output=True, text=True).stdout
    assert weights.read_bytes() == unbroken


def test_retraining_leaves_other_systems_out_and_then_has_nothing_to_do(root, prefect_url, monkeypatch):
    change_settings(root, {"systems.other": {"method": "pto"}, "external.old": {"kind": "added"}})
    page = Path("reports/index.html").read_bytes()
    first = restyle(root, "retrain")
    assert first.stdout.startswith("Release 1 is live.\n\n| model "), first.stderr
    assert "started" not in first.stderr
    assert Path("reports/index.html").read_bytes() == page
    reported = json.loads(Path("releases/reports/0001/metrics.json").read_text())
    assert {"graft", "copy"} <= set(reported) and {"other", "old"}.isdisjoint(reported)

    monkeypatch.delenv("PREFECT_API_URL")
    second = restyle(root, "retrain")
    assert second.stdout == "Nothing new: this model is release 1. Release 1 is live.\n"
    assert not Path(".restyle/prefect").exists()

    monkeypatch.setenv("PREFECT_API_URL", prefect_url)
    change_a_byte(Path("releases/live/weights/networks.safetensors"))
    Path("releases/history.json").write_text("{")
    third = restyle(root, "retrain")
    assert third.stdout.startswith("Release 2 is live.\n"), third.stderr
    assert "history.json is damaged" in third.stderr
    assert "networks.safetensors does not match its checksum" in third.stderr
