import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest
from operating import DVC, Toy, prepare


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
