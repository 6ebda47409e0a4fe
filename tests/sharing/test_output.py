"""Where an export goes, and what is left when it cannot be written."""

import errno
import os
import resource
import shutil
import subprocess
from pathlib import Path

import pytest
from operating import ROOT

import restyle
from restyle.cli.export import export
from restyle.rewriting.folder import read_manifest, verify


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """An export, since that is the quickest to export."""
    folder = tmp_path_factory.mktemp("model")
    export(ROOT / "tests/compatibility/format-1/models/pto", folder)
    return folder


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def names_in(folder):
    return sorted(path.name for path in Path(folder).iterdir())


@pytest.mark.parametrize("output", [".", "../empty", "../link"])
def test_a_folder_that_is_there_is_filled_and_not_replaced(model, tmp_path, monkeypatch, output):
    (tmp_path / "empty").mkdir(0o700)
    (tmp_path / "link").symlink_to("empty")
    monkeypatch.chdir("empty")
    export(model, Path(output))
    verify(Path(), read_manifest(Path()))
    assert Path().stat().st_mode & 0o777 == 0o700 and (tmp_path / "link").is_symlink()
    assert not any(name.startswith(".") for name in names_in("."))


def test_a_new_disk_and_a_killed_exports_draft_count_as_empty(model):
    with subprocess.Popen(["true"]) as ended:
        pass
    for name in ("lost+found", f".partial-{ended.pid}-export/weights"):
        Path("disk", name).mkdir(parents=True)
    export(model, Path("disk"))
    assert names_in("disk")[:4] == ["README.md", "lexicon.json", "lost+found", "model.json"]


def test_the_draft_of_an_export_that_still_runs_is_left_alone(model):
    Path(f"disk/.partial-{os.getpid()}-export").mkdir(parents=True)
    with pytest.raises(restyle.RestyleError, match="is there already"):
        export(model, Path("disk"))


@pytest.mark.parametrize("output", ["loop", "file", "file/inside"])
def test_what_cannot_be_a_folder_is_named(model, output):
    Path("loop").symlink_to("loop")
    Path("file").write_text("mine")
    with pytest.raises(restyle.RestyleError, match=f"^cannot write {output}: |^{output} is there already"):
        export(model, Path(output))
    assert (names_in("."), Path("file").read_text()) == (["file", "loop"], "mine")


@pytest.mark.parametrize("output", ["empty", "new/inside"])
def test_a_write_that_fails_names_the_output_and_leaves_nothing(model, output):
    Path("empty").mkdir()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    largest = max(path.stat().st_size for path in model.rglob("*"))
    resource.setrlimit(resource.RLIMIT_FSIZE, (largest - 1, limits[1]))
    try:
        with pytest.raises(restyle.RestyleError, match=f"^cannot write {output}: File too large$"):
            export(model, Path(output))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (names_in("."), names_in("empty")) == (["empty"], [])


def test_a_full_disk_is_called_that(model, monkeypatch):
    def copy(source, target):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(source), None, str(target))

    monkeypatch.setattr(shutil, "copyfile", copy)
    with pytest.raises(restyle.RestyleError, match=r"^cannot write shared: the disk is full\. Free"):
        export(model, Path("shared"))
    assert names_in(".") == []
