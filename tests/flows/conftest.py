import shutil
import subprocess

import pytest
from operating import DVC, Toy

from restyle.workspace import prepare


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
