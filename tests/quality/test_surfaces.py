"""The quality of the sample's real model, where users meet it."""

import csv
import shutil

import pytest
from fastapi.testclient import TestClient
from typer.testing import CliRunner

from restyle.artifacts import layout
from restyle.cli.app import app
from restyle.server.app import create_app
from restyle.server.live import LiveModel

TEXT = "The staff were rude."


@pytest.fixture
def folder(sample_workspace, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(sample_workspace / layout.MODELS / "graft", tmp_path / "model")


def transfer(*arguments):
    command = ["transfer", "--model", "model", "--to", "positive", *arguments]
    return CliRunner().invoke(app, command, catch_exceptions=False).stdout


def test_tables_and_explanations_show_it_and_min_quality_fails_it(folder):
    (folder.parent / "in.csv").write_text(f"text\n{TEXT}\nWe came on Sunday.\n")
    good, plain = csv.DictReader(transfer("--input", "in.csv").splitlines())
    assert (good["status"], good["problems"]) == ("changed", "")
    assert (plain["status"], plain["quality"], plain["problems"]) == ("failed", "0", "neutral")
    explained = transfer(TEXT, "--explain", "--min-quality", "1")
    assert "failed: positive" in explained
    assert f"quality {float(good['quality']):.3f}; problems: " in explained


def test_the_server_takes_min_quality(folder):
    with TestClient(create_app(LiveModel([folder])), base_url="http://127.0.0.1") as client:
        usual, strict, wrong = (
            client.post("/transfer", json={"texts": [TEXT], "to": "positive", **more})
            for more in ({}, {"min_quality": 1}, {"min_quality": 2})
        )
    (usual,), (strict,) = usual.json()["rewrites"], strict.json()["rewrites"]
    assert (usual["status"], strict["status"], strict["quality"]) == ("changed", "failed", usual["quality"])
    assert (wrong.status_code, wrong.json()["detail"].partition(":")[0]) == (422, "min_quality")
