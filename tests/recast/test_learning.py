"""From `init --pairs` to rewrites of held-out pairs, each of which has one right answer."""

import csv
from itertools import product

from operating import ROOT, change_settings

from restyle.artifacts import layout
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.corpus import read_cases
from restyle.artifacts.schemas.outputs import OUTPUTS
from restyle.config.params import load_params
from restyle.tasks import checker, index, needs, pairs, preprocess, prompts, teacher, train, transfer
from restyle.workspace import creating

# A BART 32 wide that has learnt to write these words' opposites, so only fine-tuning can give the answers.
BASE = ROOT / "tests/compatibility/recast-2/weights/network"
STRONGER = {"good": "excellent", "great": "wonderful", "bad": "terrible", "awful": "horrible"}
TOPICS = ["soup", "bread", "room", "coffee", "steak", "salad", "bed", "pool", "cake", "food", "music", "wifi"]
FRAMES = ["The {} was {}.", "The {} was {} today.", "We found the {} {}.", "The {} here was really {}."]
SETTINGS = {
    "presets.quick.teacher.sentences": 0,
    "presets.quick.checker.vectors": None,
    "presets.quick.checker.budget.steps": 20,
    "checking.leave_alone": False,
    "checking.min_quality": 0.0,
    "systems": {
        "recast": {
            "method": "recast",
            "base": str(BASE),
            "budget": {"steps": 250, "epochs": 99, "rate": 0.01},
            "critic": {"budget": {"steps": 50}},
        }
    },
    "variants": {},
}


def test_it_learns_to_write_the_references(tmp_path, monkeypatch):
    with (tmp_path / "pairs.csv").open("w", newline="") as file:
        rows = product(FRAMES, TOPICS, STRONGER.items())
        sides = ([frame.format(topic, word) for word in words] for frame, topic, words in rows)
        csv.writer(file).writerows([("mild", "strong"), *sides])
    monkeypatch.setattr(creating, "initialise_repository", lambda root: None)
    creating.create_workspace(
        tmp_path / "work", pairs=[tmp_path / "pairs.csv"], preset="quick", keeps="meaning"
    )
    change_settings(tmp_path / "work", SETTINGS)
    monkeypatch.chdir(tmp_path / "work")
    params = load_params()
    for stage in (preprocess, checker, prompts, teacher, pairs):
        stage.run(params)
    for stage in (needs, index, train, transfer):
        stage.run(params, "recast")

    outputs = read_table(layout.OUTPUTS / "recast.parquet", OUTPUTS)["output"].to_pylist()
    cases = read_cases()
    assert len(cases) >= 20 and {case.target for case in cases} == {"mild", "strong"}
    assert outputs == [case.references[0] for case in cases]
