import shutil
import socket
from pathlib import Path

import pytest
from operating import ROOT
from typer.testing import CliRunner

from restyle.cli.app import app
from restyle.config.editing import with_values


@pytest.fixture(autouse=True)
def _offline_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("RESTYLE_DATA", raising=False)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("the doctor contacts nothing"))


def doctor(**settings):
    if settings:
        text = (ROOT / "params.yaml").read_text()
        for key, value in settings.items():
            text = with_values(text, {(key,): value})
        Path("params.yaml").write_text(text)
    result = CliRunner().invoke(app, ["doctor"], catch_exceptions=False)
    return result.exit_code, [" ".join(line.split()) for line in result.stdout.splitlines()]


def test_outside_a_workspace_nothing_is_missing():
    status, lines = doctor()
    assert status == 0
    assert f"ok git: {shutil.which('git')}" in lines
    assert lines[0] == "note params.yaml: this folder is not a workspace; `restyle init` makes one"


def test_a_wrong_setting_is_named():
    status, lines = doctor(threads=0)
    assert status == 1
    assert lines[0].startswith("invalid params.yaml: threads: ")


def test_each_lack_comes_with_its_remedy(tmp_path, monkeypatch):
    java = tmp_path / "jdk/bin/java"
    java.parent.mkdir(parents=True)
    java.write_text("#!/bin/sh\necho 'openjdk version \"17.0.9\" 2023-10-17' >&2\n")
    java.chmod(0o755)
    for name, value in {"JAVA_HOME": "jdk", "PATH": "nothing", "RESTYLE_DATA": "nowhere"}.items():
        monkeypatch.setenv(name, str(tmp_path / value))
    status, lines = doctor(
        systems={"bm": {"method": "tsst", "retriever": "sparse", "bm25": {"engine": "lucene"}}},
        variants={},
        evaluation={"fluency_model": "nobody/no-model", "extra_judges": {}},
        device="cuda:99",
    )
    missing = {
        line.removeprefix("missing ").partition(":")[0] for line in lines if line.startswith("missing")
    }
    assert status == 1
    assert missing >= {"git", "Java 21", "device"}
    assert any(line.startswith("invalid RESTYLE_DATA: ") for line in lines)
    assert any("bm needs it; found 17, so install it" in line for line in lines)
    assert any("nobody/no-model: not cached" in line for line in lines)
