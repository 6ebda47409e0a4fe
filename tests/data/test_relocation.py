"""A workspace works wherever it is put, under plain `dvc` too."""

import shutil
import subprocess

import pytest
from operating import DVC, RESTYLE, call, change_settings, sample_rows, write_rows

from restyle.artifacts import layout
from restyle.artifacts.disk import read_json

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    project = tmp_path_factory.mktemp("made")
    write_rows(project / "reviews.csv", sample_rows(300))
    call(project, *RESTYLE, "init", "work", "--data", "reviews.csv")
    call(project / "work", *DVC, "repro", "preprocess")
    for setting in (["user.name", "tester"], ["user.email", "tester@localhost"]):
        call(project / "work", "git", "config", *setting)
    return project


@pytest.fixture
def root(made, tmp_path):
    """In a copy of the whole project, whose table has one more row than the original's."""
    project = shutil.copytree(made, tmp_path / "project", symlinks=True)
    write_rows(project / "reviews.csv", sample_rows(301))
    call(project / "work", *RESTYLE, "releases")
    return project / "work"


def rows_read(root):
    call(root, *DVC, "repro", "preprocess")
    return read_json(root / layout.SUMMARY)["rows"]["read"]


def test_a_copied_project_reads_its_own_data(root):
    assert rows_read(root) == 301
    assert str(root.parent) not in (root / "dvc.lock").read_text()


@pytest.mark.parametrize("carry", [shutil.move, lambda *paths: shutil.copytree(*paths, symlinks=True)])
def test_a_workspace_that_leaves_its_data_behind_finds_it(root, tmp_path, carry):
    (tmp_path / "far/away").mkdir(parents=True)
    carry(root, tmp_path / "far/away/work")
    assert rows_read(tmp_path / "far/away/work") == 301


def test_a_clone_works(root, tmp_path):
    call(root, "git", "commit", "--all", "--no-gpg-sign", "--message", "Move")
    call(tmp_path, "git", "clone", root, "clone")
    assert rows_read(tmp_path / "clone") == 301


@pytest.mark.parametrize("mode", ["--temp", "--queue"])
def test_an_experiment_reads_all_of_the_data_and_can_be_applied(root, mode):
    write_rows(root / "data/raw/untracked.csv", sample_rows(310)[301:])
    call(root, *DVC, "exp", "run", mode, "--name", "trial", "--set-param", "++seed=5", "preprocess")
    if mode == "--queue":
        try:
            call(root, *DVC, "exp", "run", "--run-all")
        finally:
            call(root, *DVC, "queue", "stop", "--kill")
    assert read_json(root / layout.SUMMARY)["rows"]["read"] == 300
    # It fails in the end, over the outputs of the stages that never ran.
    subprocess.run([*DVC, "exp", "apply", "trial"], cwd=root, capture_output=True)
    assert "seed: 5" in (root / "params.yaml").read_text()
    assert read_json(root / layout.SUMMARY)["rows"]["read"] == rows_read(root) == 310
    assert not (root / "data/raw/untracked.csv").is_symlink()


def test_only_what_the_systems_need_is_in_the_pipeline_and_a_new_method_is_named(root):
    change_settings(root, {"systems": {"graft": {"method": "graft"}}})
    call(root, *RESTYLE, "releases")
    stages = call(root, *DVC, "stage", "list", "--name-only").split()
    assert [stage for stage in stages if "pretrain" in stage] == ["pretrain@forward", "pretrain@backward"]
    change_settings(root, {"systems.pto": {"method": "pto"}})
    said = subprocess.run([*DVC, "repro", "index@pto"], cwd=root, capture_output=True, text=True).stderr
    assert "error: dvc.yaml lacks the stages of a new method: run `restyle run`" in said
