"""A workspace from a style file, through DVC: what an edit reruns, and what the models then do."""

import csv
from itertools import product

import pytest
import yaml
from chat_server import chat_server, said
from operating import ROOT, call, change_settings, repro

import restyle
from restyle.artifacts import layout
from restyle.artifacts.schemas.pairs import read_pairs
from restyle.distillation.settings import ENDPOINT
from restyle.workspace.creating import create_workspace
from restyle.workspace.upgrading import upgrade

pytestmark = pytest.mark.slow

TOPICS = ["soup", "bread", "room", "coffee", "steak", "salad", "bed", "pool", "cake", "food"]
FRAMES = ["The {} was {}.", "The {} was {} today.", "We found the {} {}."]
TEXTS = [frame.format(*words) for frame, *words in product(FRAMES, TOPICS, ("good", "bad"))]
STYLE = {
    "name": "strong",
    "description": "Emphatic.",
    "examples": "pairs.csv",
    "terms": {"superb": "excellent", "steak": ""},
}
SETTINGS = {
    "presets.quick.checker.vectors": None,
    "presets.quick.checker.budget.steps": 10,
    "checking.leave_alone": False,
    "checking.min_quality": 0.0,
    "decoding.recast.beam": 1,
    "systems.recast": {
        "method": "recast",
        "base": str(ROOT / "tests/compatibility/recast-3/weights/network"),
        "budget": {"steps": 5},
    },
}
PROMPTED = {"needs-prompted", "index@prompted", "train@prompted", "transfer@prompted"}
RECAST = {stage.replace("prompted", "recast") for stage in PROMPTED}


def stronger(sentence):
    return sentence.replace("good", "superb").replace("bad", "terrible")


def add_rows(path, *rows):
    with path.open("a", newline="") as file:
        csv.writer(file).writerows(rows)


def test_an_edit_reruns_what_it_bears_on_and_every_model_follows_it(tmp_path, monkeypatch):
    root, style, table = tmp_path / "work", tmp_path / "strong.yaml", tmp_path / "pairs.csv"
    add_rows(tmp_path / "texts.csv", ["text"], *zip(TEXTS))
    examples = [(f"The {topic} is bad.", f"The {topic} is terrible.") for topic in ("music", "wifi", "tea")]
    add_rows(table, ("before", "after"), *examples, ("It was wonderful.", "It was wonderful."))
    style.write_text(yaml.safe_dump(STYLE))

    def rewritten(text):
        models = (restyle.load(root / layout.MODELS / name) for name in ("prompted", "recast"))
        return [model.transfer(text, "strong") for model in models]

    with chat_server(lambda sentence: said(stronger(sentence))) as teacher:
        monkeypatch.setenv(ENDPOINT, teacher.url)
        served = {"teacher": "mock", "endpoint": teacher.url}
        create_workspace(
            root, style=style, files=[tmp_path / "texts.csv"], preset="quick", keeps="meaning", **served
        )
        change_settings(root, SETTINGS)
        upgrade(root)
        repro(root, "transfer")
        taught = [pair for pair in read_pairs(root / layout.PAIRS) if pair.origin == "teacher"]
        assert {pair.reason for pair in taught if "steak" in pair.source} == {"failed: term"}
        assert {pair.output for pair in taught if pair.kept} == {
            stronger(pair.source).replace("superb", "excellent")
            for pair in taught
            if "steak" not in pair.source
        }
        assert rewritten("The tea was good.")[0].text == "The tea was excellent."

        style.write_text(f"# Agreed in May.\n{style.read_text()}")
        assert repro(root, "transfer") == ["preprocess"]

        style.write_text(yaml.safe_dump(STYLE | {"terms": STYLE["terms"] | {"tea": "cocoa"}}))
        assert {*repro(root, "transfer")} == {"preprocess", "prompts", "teacher", "pairs", *RECAST, *PROMPTED}
        assert all("tea" not in found.text.split() for found in rewritten("The tea was good."))

        add_rows(table, ("The lift was good.", "What a lift!"))
        assert {"train@recast", *PROMPTED} <= {*repro(root, "transfer")}
        assert [found.text for found in rewritten("The lift was good.")] == ["What a lift!"] * 2

        call(root, "git", "clone", "--quiet", ".", tmp_path / "clone")
        change_settings(tmp_path / "clone", SETTINGS)
        upgrade(tmp_path / "clone")
        repro(tmp_path / "clone", "prompts")
        assert (tmp_path / "clone" / layout.STYLE).read_text() == (root / layout.STYLE).read_text()
