"""From `init --pairs` to rewrites of held-out pairs, each of which has one right answer."""

import csv
from contextlib import chdir
from itertools import product
from unittest.mock import patch

import pytest
from operating import ROOT, built_once, change_settings

import restyle
from restyle.artifacts import layout
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.corpus import read_cases
from restyle.artifacts.schemas.outputs import OUTPUTS
from restyle.artifacts.schemas.pairs import read_pairs
from restyle.config.params import load_params
from restyle.metrics.verdicts import Verdict, store_verdicts
from restyle.rewriting.folder import read_profiles
from restyle.tasks import (
    checker,
    corrections,
    index,
    needs,
    pairs,
    preprocess,
    prompts,
    teacher,
    train,
    transfer,
)
from restyle.workspace import creating

# A Llama 64 wide that has learnt to write these words' opposites, so only fine-tuning can give the answers.
BASE = ROOT / "tests/compatibility/recast-3/weights/network"
STRONGER = {"good": "excellent", "great": "wonderful", "bad": "terrible", "awful": "horrible"}
TOPICS = ["soup", "bread", "room", "coffee", "steak", "salad", "bed", "pool", "cake", "food", "music", "wifi"]
FRAMES = ["The {} was {}.", "The {} was {} today.", "We found the {} {}.", "The {} here was really {}."]
CORRECTION = Verdict("The lobby was bad.", "The lobby was sad.", "strong", False, "ann", "input", "mild")
CORRECTION = CORRECTION._replace(correction="The lobby was terrible.")
SETTINGS = {
    "presets.quick.teacher.sentences": 0,
    "presets.quick.checker.vectors": None,
    "presets.quick.checker.budget.steps": 20,
    "checking.min_quality": 0.0,
    "systems": {
        "recast": {
            "method": "recast",
            "base": str(BASE),
            "unchanged": 0.5,
            "budget": {"steps": 300, "epochs": 99, "batch": 8, "rate": 0.005},
        }
    },
    "variants": {},
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return built_once(tmp_path_factory, "learning", learn) / "work"


def learn(folder):
    with (folder / "pairs.csv").open("w", newline="") as file:
        rows = product(FRAMES, TOPICS, STRONGER.items())
        sides = ([frame.format(topic, word) for word in words] for frame, topic, words in rows)
        csv.writer(file).writerows([("mild", "strong"), *sides])
    with patch.object(creating, "initialise_repository"):
        options = {"pairs": [folder / "pairs.csv"], "preset": "quick", "keeps": "meaning"}
        creating.create_workspace(folder / "work", **options)
    change_settings(folder / "work", SETTINGS)
    with chdir(folder / "work"):
        store_verdicts([CORRECTION])
        params = load_params()
        for stage in (preprocess, corrections, checker, prompts, teacher, pairs):
            stage.run(params)
        for stage in (needs, index, train, transfer):
            stage.run(params, "recast")


def test_it_learns_to_write_the_references(root):
    outputs = read_table(root / layout.OUTPUTS / "recast.parquet", OUTPUTS)["output"].to_pylist()
    cases = read_cases(root / layout.TEST_CASES)
    assert len(cases) >= 20 and {case.target for case in cases} == {"mild", "strong"}
    assert outputs == [case.references[0] for case in cases]


def test_with_pairs_alone_the_estimator_judges_it_and_good_text_is_left(root):
    assert read_profiles(root / layout.MODELS / "recast").keys() == {"mild", "strong"}
    good = [case.references[0] for case in read_cases(root / layout.TEST_CASES) if case.target == "strong"]
    rewrites = restyle.load(root / layout.MODELS / "recast").transfer_many(good, "strong")
    assert [(rewrite.text, rewrite.status) for rewrite in rewrites] == [(text, "already") for text in good]


def test_a_correction_is_among_the_pairs_that_it_learnt(root):
    for path in (layout.PAIRS, layout.WEIGHTS / "recast/pairs.parquet"):
        (pair,) = (pair for pair in read_pairs(root / path) if pair.source == CORRECTION.source)
        assert (pair.output, pair.origin, pair.kept) == (CORRECTION.correction, "user", True)
