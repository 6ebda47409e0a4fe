import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from restyle.artifacts import layout
from restyle.artifacts.disk import read_json
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.outputs import OUTPUTS
from restyle.config.editing import with_values
from restyle.config.params import load_params
from restyle.errors import RestyleError
from restyle.tasks import external, preprocess
from restyle.workspace import creating
from restyle.workspace.adding import add_outputs
from restyle.workspace.creating import create_workspace
from restyle.workspace.links import missing_data
from restyle.workspace.upgrading import upgrade


def run(*command, cwd):
    result = subprocess.run([sys.executable, "-m", *command], cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture(autouse=True)
def no_git_identity(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    for name in [name for name in os.environ if name.startswith(("GIT_AUTHOR", "GIT_COMMITTER"))]:
        monkeypatch.delenv(name)


@pytest.fixture
def without_dvc(monkeypatch):
    """For tests of the files alone: starting DVC takes seconds."""
    monkeypatch.setattr(creating, "initialise_repository", lambda root: None)


@pytest.mark.slow
def test_dvc_sees_rows_that_are_appended_to_the_original(tmp_path, reviews, write_csv):
    write_csv(reviews(110, "no"), "a.csv", ("Words", "label"))
    original = write_csv(reviews(110, "yes"), "b b.csv", ("Words", "label"))
    said = run("restyle", "init", "my work", "--data", "a.csv", "b b.csv", "--text", "words", cwd=tmp_path)
    assert "220 rows: 220 kept" in said
    root = tmp_path / "my work"
    assert "restyle.flows.entrypoints.retrain" in (root / "prefect.yaml").read_text()
    run("dvc", "repro", "preprocess", cwd=root)
    with original.open("a") as file:
        file.write("One more.,yes\n")
    run("dvc", "exp", "run", "preprocess", cwd=root)
    summary = read_json(root / layout.SUMMARY)
    assert (summary["rows"]["kept"], summary["styles"]) == (221, ["no", "yes"])
    assert str(tmp_path) not in (root / "dvc.lock").read_text()


@pytest.mark.slow
def test_inside_a_repository_nothing_is_committed_or_overwritten(tmp_path):
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    root = tmp_path / "styles"
    root.mkdir()
    (root / ".gitignore").write_text("mine")
    (root / "prefect.yaml").write_text("mine")
    create_workspace(root, benchmark="sample")
    assert not (root / ".git").exists()
    assert (root / "prefect.yaml").read_text() == "mine"
    assert "analytics = false" in (root / ".dvc/config").read_text()
    assert (root / ".gitignore").read_text().startswith("mine\n/.restyle/\n")
    assert not list((tmp_path / ".git/refs/heads").iterdir())


def test_a_new_workspace_has_the_default_systems_and_only_what_was_decided(
    tmp_path, reviews, write_csv, without_dvc
):
    table = write_csv(reviews(250, "a") + reviews(250, "b"), header=("no", "1e5"))
    create_workspace(tmp_path / "w", files=[table, table], text="no", label="1e5")
    params = load_params(tmp_path / "w/params.yaml")
    assert (params.preset, list(params.systems)) == ("standard", ["graft", "pto", "tsst"])
    assert (params.data.benchmark, params.data.text, params.data.label) == (None, "no", "1e5")
    assert (tmp_path / "w" / layout.CODE / "tasks/preprocess.py").is_file()
    text = (tmp_path / "w/params.yaml").read_text()
    assert len(text.splitlines()) < 50 and "presets" not in text and "decoding" not in text


def test_files_with_one_name_are_both_kept(tmp_path, reviews, write_csv, without_dvc, monkeypatch):
    (tmp_path / "old").mkdir()
    files = [write_csv(reviews(100, "a")), write_csv(reviews(100, "b"), "old/reviews.csv")]
    promised, _ = create_workspace(tmp_path / "w", files=files)
    monkeypatch.chdir(tmp_path / "w")
    preprocess.run(load_params())
    assert read_json(layout.SUMMARY) == promised
    assert promised["rows"]["kept"] == 200
    files[0].unlink()
    assert layout.RAW_LINK.is_dir()
    upgrade(Path.cwd())
    assert re.search(r"links to .*reviews\.csv, which is gone", missing_data(Path.cwd()))
    assert not layout.RAW_LINK.is_symlink()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"benchmark": "yelpp"}, "no benchmark 'yelpp': choose one of sample, yelp"),
        ({"benchmark": "sample", "preset": "huge"}, "choose one of quick, standard, faithful, paper"),
        ({"files": [Path("absent.csv")]}, "absent.csv does not exist"),
        ({"benchmark": "sample"}, "git is not installed"),
    ],
)
def test_a_failure_leaves_nothing_behind(tmp_path, monkeypatch, options, message):
    monkeypatch.setattr(shutil, "which", lambda name: None)
    with pytest.raises(RestyleError, match=message):
        create_workspace(tmp_path / "new/deep", **options)
    assert not list(tmp_path.iterdir())


def test_an_existing_workspace_is_refused(tmp_path):
    (tmp_path / "params.yaml").write_text("mine")
    with pytest.raises(RestyleError, match=r"already has a params\.yaml"):
        create_workspace(tmp_path, benchmark="sample")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_added_outputs_reach_the_external_stage(tmp_path, without_dvc, monkeypatch):
    monkeypatch.chdir(tmp_path)
    create_workspace(tmp_path, benchmark="sample")
    preprocess.run(load_params())
    entries = []
    for word in ("old", "new"):
        Path("lines.txt").write_text("".join(f"{word} {number}\n" for number in range(100)))
        add_outputs(load_params(), "2024", [Path("lines.txt")])
        entries.append(load_params().external["2024"])
    assert entries[0] != entries[1]
    external.run(load_params(), "2024")
    assert read_table(layout.OUTPUTS / "2024.parquet", OUTPUTS)["output"][99].as_py() == "new 99"
    for name in ("PTO", "copy", "human", "../x"):
        with pytest.raises(RestyleError, match="--name"):
            add_outputs(load_params(), name, [Path("lines.txt")])


@pytest.mark.parametrize(
    "section",
    ["\n  x: {n: 1}  # one", "\n    x:\n      n: 1  # one", " {x: {n: 1}}  # one", " {}  # one", "  # one"],
)
@pytest.mark.parametrize("key", ["x", "y", "no"])
def test_setting_a_value_keeps_the_rest(section, key):
    text = f"a: 1\nexternal:{section}\n\n# two\nb: 2\n"
    value = {"kind": "très: #1", "n": None}
    edited, expected = with_values(text, {("external", key): value}), yaml.safe_load(text)
    expected["external"] = (expected["external"] or {}) | {key: value}
    assert json.dumps(yaml.safe_load(edited)) == json.dumps(expected)
    assert "# one" in edited
    assert edited.endswith("\n\n# two\nb: 2\n")
