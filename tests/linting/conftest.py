from pathlib import Path

import pytest
from fake_model import write_fake_model
from typer.testing import CliRunner

from restyle.cli.app import app


@pytest.fixture(scope="session")
def opposites(tmp_path_factory):
    return write_fake_model(tmp_path_factory.mktemp("models") / "fake")


@pytest.fixture
def run(opposites, tmp_path, tmp_path_factory, monkeypatch):
    """`restyle` with the fake model, in an empty folder and with an empty cache."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))

    def invoke(command, *arguments, stdin=None):
        arguments = [command, "--model", str(opposites), "--to", "positive", *map(str, arguments)]
        return CliRunner().invoke(app, arguments, input=stdin, catch_exceptions=False)

    return invoke


@pytest.fixture
def write(run):
    def file(name, content):
        (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return file
