import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest
from operating import DVC, Toy, built_once, change_settings, prepare, repro, sample_rows, write_rows

from restyle.workspace.creating import create_workspace

TINY = {
    "systems": {"tsst": {"method": "tsst", "retriever": "random"}, "pto": {"method": "pto"}},
    "variants": {"wide": {"system": "tsst", "beam": 3}},
    "release.system": "tsst",
    "presets.quick.tsst": {"warm_start": {"steps": 2}, "budget": {"steps": 0}},
    "presets.quick.pto": {"warm_start": {"steps": 2}, "policy": {"steps": 2}},
    "presets.quick.checker": {"vectors": None, "budget": {"steps": 2}},
    "presets.quick.pretrain": {
        network: {"budget": {"steps": 2}} for network in ("forward", "backward", "classifier", "stop")
    },
    "data.to": ["positive"],
}


def enter(toy, monkeypatch):
    monkeypatch.setenv("TOY", str(toy.folder))
    monkeypatch.chdir(toy.root)
    prepare(toy.root)
    return toy


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """A toy workspace in which nothing has run, as the current folder."""
    toy = Toy(tmp_path / "toy")
    toy.create()
    return enter(toy, monkeypatch)


@pytest.fixture(scope="session")
def _built_once(tmp_path_factory):
    toy = Toy(tmp_path_factory.mktemp("built"))
    toy.create()
    with pytest.MonkeyPatch.context() as monkeypatch:
        enter(toy, monkeypatch)
        subprocess.run([*DVC, "repro", "--quiet"], check=True)
    (toy.folder / "calls").write_text("")
    return toy


@pytest.fixture
def built(_built_once, tmp_path, monkeypatch):
    """A toy workspace that is up to date, as the current folder."""
    return enter(Toy(shutil.copytree(_built_once.folder, tmp_path / "toy", symlinks=True)), monkeypatch)


@pytest.fixture(scope="session")
def _trained_once(tmp_path_factory):
    def train(folder):
        write_rows(folder / "rows.csv", sample_rows(250))
        root = folder / "workspace"
        create_workspace(root, files=[folder / "rows.csv"], preset="quick", keeps="topic")
        change_settings(root, TINY)
        prepare(root)
        repro(root, "transfer", "transfer-variant")

    return built_once(tmp_path_factory, "tiny", train)


@pytest.fixture
def trained(_trained_once, tmp_path, monkeypatch):
    """The real pipeline, up to the model folders of barely trained systems, as the current folder."""
    root = shutil.copytree(_trained_once, tmp_path / "tiny", symlinks=True) / "workspace"
    monkeypatch.chdir(root)
    prepare(root)
    return root


@pytest.fixture
def seed_prefect(prefect_server, prefect_home):
    """Give a workspace a ready database, since making one takes most of a server's first start."""

    def seed(root):
        (home := root / ".restyle/prefect").mkdir(parents=True)
        with (
            closing(sqlite3.connect(prefect_home / "prefect.db")) as ready,
            closing(sqlite3.connect(home / "prefect.db")) as copy,
        ):
            ready.backup(copy)

    return seed
