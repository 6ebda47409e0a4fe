"""Replies hold no training text, unless the server was started with --evidence."""

from pathlib import Path

import fake_model
import pytest
import uvicorn
from fastapi.testclient import TestClient

import restyle
from restyle.cli.app import app
from restyle.server.app import create_app
from restyle.server.live import LiveModel

STORED = Path(__file__).parents[1] / "compatibility"
TEXTS = ["The room was dirty.", "The staff were rude and the food was awful."]


def client_of(application):
    return TestClient(application, base_url="http://localhost")


def rewrites_from(application, texts, to):
    with client_of(application) as client:
        request = {"texts": texts, "to": to, "alternatives": True}
        return client.post("/transfer", json=request).raise_for_status().json()["rewrites"]


def without_explanations(value):
    if isinstance(value, dict):
        return {
            name: [] if name in ("evidence", "steps") else without_explanations(part)
            for name, part in value.items()
        }
    return list(map(without_explanations, value)) if isinstance(value, list) else value


@pytest.mark.parametrize("folder", ["format-2/releases/0001", "format-1/models/tsst", "recast-2", "recast-3"])
def test_a_reply_is_the_librarys_rewrite_without_what_explains_it(folder):
    live = LiveModel([STORED / folder])
    model = live.served.model
    whole = [rewrite.to_dict(alternatives=True) for rewrite in model.transfer_many(TEXTS, model.styles[-1])]
    assert without_explanations(whole) != whole
    assert rewrites_from(create_app(live), TEXTS, model.styles[-1]) == without_explanations(whole)


@pytest.mark.parametrize("flags", [[], ["--evidence"]])
def test_only_the_flag_lets_evidence_out(tmp_path, monkeypatch, flags):
    folder, replies = fake_model.write_fake_model(tmp_path / "table"), []

    def ask(server, sockets):
        replies.extend(rewrites_from(server.config.app, ["Rude staff."], "positive"))

    monkeypatch.setattr(uvicorn.Server, "run", ask)
    monkeypatch.chdir(tmp_path)
    app(["serve", "--model", str(folder), "--port=0", *flags], standalone_mode=False)
    expected = (["the opposite of rude"], ["swapped 1"]) if flags else ([], [])
    assert (replies[0]["edits"][0]["evidence"], replies[0]["steps"]) == expected
    assert restyle.load(folder).transfer("Rude staff.", "positive").steps == ("swapped 1",)


def test_health_does_not_quote_a_model_that_fails_to_load(tmp_path, monkeypatch):
    live = LiveModel([fake_model.write_fake_model(tmp_path / "table")])
    fake_model.write_fake_model(tmp_path / "table", {"rude": "kind"})
    monkeypatch.setattr(fake_model, "TableRewriter", lambda table: {}["a training sentence"])
    live.refresh()
    health = client_of(create_app(live)).get("/health").json()
    assert (health["status"], health["problem"]) == ("degraded", "table cannot be served: KeyError")
