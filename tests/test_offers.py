"""The stage `offers`, on the sample, with a stored graft that writes only `positive`."""

import shutil
from contextlib import chdir

import pytest
import torch
from operating import ROOT, change_settings

import restyle
from restyle.artifacts import layout
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.corpus import SENTENCES
from restyle.artifacts.schemas.pairs import Pair, read_pairs, write_pairs
from restyle.config.params import load_params
from restyle.corpora.sample import load_sample
from restyle.tasks import offers, preprocess
from restyle.text.fingerprints import marks_in

GRAFT = ROOT / "tests/compatibility/format-2/releases/0001"
SYSTEM = "editor"  # not its method's name, so that the origin tells them apart


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("offers")
    shutil.copy(ROOT / layout.PARAMS, root)
    shutil.copytree(GRAFT, root / layout.MODELS / SYSTEM)
    settings = {
        "threads": torch.get_num_threads(),  # the stage sets it for the whole process
        "data.benchmark": "sample",
        "data.train_limit": 400,
        "data.to": ["positive"],
        "systems": {SYSTEM: {"method": "graft"}},
        "variants": {},
        "release.system": SYSTEM,
        "pairs.systems": [SYSTEM],
    }
    change_settings(root, settings)
    with chdir(root):
        preprocess.run(load_params())
    return root


def offered(root, sentences, given=()):
    change_settings(root, {"pairs.sentences": sentences})
    with chdir(root):
        write_pairs(layout.GIVEN_PAIRS, given)
        offers.run(load_params(), SYSTEM)
        return read_pairs(layout.SYSTEMS_OFFERS / f"{SYSTEM}.parquet")


@pytest.fixture(scope="module")
def every_offer(root):
    return offered(root, 10_000)


def test_each_offer_names_its_system_and_direction(every_offer):
    assert {(offer.origin, offer.style, offer.target) for offer in every_offer} == {
        (SYSTEM, "negative", "positive")
    }


def test_it_keeps_the_systems_rewrites_of_quality_0_8_or_more(every_offer):
    rewrites = restyle.load(GRAFT).transfer_many([pair.source for pair in every_offer], "positive")
    for pair, rewrite in zip(every_offer, rewrites, strict=True):
        verdict = (True, "") if (rewrite.quality or 0) >= 0.8 else (False, "its maker doubts it")
        assert (pair.output, pair.kept, pair.reason) == (rewrite.text, *verdict)
    # Without some just on each side, another threshold would pass too.
    close = [abs((rewrite.quality or 0) - 0.8) < 0.04 for rewrite in rewrites]
    assert {pair.kept for pair, is_close in zip(every_offer, close, strict=True) if is_close} == {True, False}


def test_it_offers_the_training_sentences_and_none_of_dev_or_test(root, every_offer):
    train = read_table(root / layout.TRAIN, SENTENCES).to_pylist()
    wanted = marks_in(row["text"] for row in train if row["style"] == "negative" and len(row["words"]) >= 3)
    sample = load_sample()
    cases = [text for case in sample.test_cases for text in (case.source, *case.references)]
    sources = marks_in(pair.source for pair in every_offer)
    assert not sources & marks_in([*sample.dev["text"].to_pylist(), *cases])
    assert sources == wanted
    assert len(every_offer) == len(wanted) > 100


def test_it_rewrites_as_many_as_asked_and_none_that_the_user_has_paired(root):
    first = [pair.source for pair in offered(root, 7)]
    second = [pair.source for pair in offered(root, 7, [Pair(first[0], "Lovely.", "negative", "positive")])]
    assert len(set(first)) == len(first) == len(second) == 7
    assert set(first) - set(second) == {first[0]}
