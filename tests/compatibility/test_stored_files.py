"""What users stored with an earlier release must keep opening.

Each `format-N` folder is a workspace that a release wrote, with toy networks trained on the synthetic sample.
Never write one again: when a format changes, add a folder.
"""

import json
import shutil
import socket
from pathlib import Path

import pytest
import torch
from stored_rewrites import expected_rewrites

import restyle
from restyle.models.recast import decode
from restyle.nn.quantization import fastest_format
from restyle.releases.records import Release
from restyle.releases.seen import unseen
from restyle.releases.store import RECORD, SEEN, Releases


@pytest.fixture(params=sorted(Path(__file__).parent.glob("format-*")), ids=lambda path: path.name)
def stored(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "stored", symlinks=True)


def holds(read, written):
    if isinstance(written, dict):
        return all(holds(read[key], value) for key, value in written.items())
    return read == written


def test_models_give_the_same_rewrites(stored):
    for folder, rewrites in expected_rewrites(stored / "rewrites.json").items():
        model = restyle.load(stored / folder)
        for expected in map(restyle.Rewrite.from_dict, rewrites):
            rewrite = model.transfer(expected.source, expected.target)
            assert (rewrite.text, rewrite.status) == (expected.text, expected.status)
            assert rewrite.edits == expected.edits != ()
            assert rewrite.confidence == pytest.approx(expected.confidence, abs=0.002)
            assert rewrite.quality == pytest.approx(expected.quality, abs=0.005)


def test_the_release_history_opens_whole(stored):
    releases = Releases(stored / "releases")
    written = json.loads((stored / "releases/history.json").read_text())["events"]
    assert len(releases.events()) == len(written) > 0
    for event, raw in zip(releases.events(), written, strict=True):
        assert holds(event.model_dump(mode="json"), raw)
    folder = releases.folder(releases.live())
    assert holds(
        Release.read(folder / RECORD).model_dump(mode="json"), json.loads((folder / RECORD).read_text())
    )
    learnt = restyle.load(folder).transfer("The food was awful.", "positive").edits[0].evidence[0]
    assert unseen([learnt, "Nobody wrote this."], [folder / SEEN]) == [False, True]


def test_a_stored_export_still_loads():
    """It is of format 2's release, and has a tally and pruned phrases in place of sentences."""
    model = restyle.load(Path(__file__).with_name("export-2"))
    rewrite = model.transfer("The staff were rude.", "positive")
    assert (rewrite.text, rewrite.quality) == ("The staff were great.", pytest.approx(0.531, abs=0.005))


def test_a_stored_splice_still_loads():
    """It is of format 2, and learnt from made-up reviews."""
    rewrite = restyle.load(Path(__file__).with_name("splice-2")).transfer(
        "配送非常慢 面条很难吃。", "positive"
    )
    assert (rewrite.text, rewrite.quality) == ("配送非常快 面条很美味。", pytest.approx(0.99, abs=0.005))


# Source, target, rewrite, quality in format 2, and nearest pair. Each rewrite wins by several nats.
RECASTS = [
    (
        "The soup was cold.",
        "positive",
        "The soup was hot.",
        0.995,
        "The soup was very cold. → The soup was very hot.",
    ),
    (
        "The pillows were really soft last night!",
        "negative",
        "The pillows were really hard last night!",
        0.99,
        "The pillows were soft. → The pillows were hard.",
    ),
    (
        "The bread was stale and the room was dirty.",
        "positive",
        "The bread was fresh and the room was clean.",
        0.994,
        "Dirty room. → Clean room.",
    ),
    (
        "The wifi at {hotel} was slow.",
        "positive",
        "The wifi at {hotel} was fast.",
        0.992,
        "The wifi was slow today. → The wifi was fast today.",
    ),
]


@pytest.fixture
def offline(monkeypatch):
    for owner, name in ((socket, "getaddrinfo"), (socket.socket, "connect")):
        monkeypatch.setattr(owner, name, lambda *_, **__: pytest.fail("it asked for the network"))


def test_a_stored_sequence_to_sequence_recast_still_loads(offline):
    """It is of format 2, and the stages wrote it from 1,500 sentences and 500 pairs of the synthetic sample.

    Its base was a BART 32 wide, with one layer a side and 900 byte-level tokens, which had first learnt to
    copy and turn such sentences. It had no teacher, and its checker has `vectors: null`.
    """
    model = restyle.load(Path(__file__).with_name("recast-2"), device="cpu")
    for source, target, text, quality, nearest in RECASTS:
        rewrite = model.transfer(source, target)
        assert (rewrite.text, rewrite.status) == (text, "changed")
        assert rewrite.quality == pytest.approx(quality, abs=0.005)
        assert rewrite.confidence > 0.95
        assert {edit.evidence[0] for edit in rewrite.edits} == {nearest}


@pytest.mark.parametrize("form", ["float32", "int8"])
def test_a_stored_causal_recast_still_loads(offline, form, monkeypatch):
    """It is of format 3, and the stages wrote it from 1,500 sentences and 400 pairs of the synthetic sample.

    Its base was a Llama 64 wide, with two layers, 900 byte-level tokens and a chat template, which had first
    learnt to copy and turn such sentences. It had no teacher, and its checker has `vectors: null`.
    """
    if form == "int8" and fastest_format(torch.device("cpu")) != "int8":
        pytest.skip("this CPU does not run int8")
    monkeypatch.setattr(decode, "fastest_format", lambda _: form)
    model = restyle.load(Path(__file__).with_name("recast-3"), device="cpu")
    for source, target, text, _, nearest in RECASTS:
        rewrite = model.transfer(source, target)
        assert (rewrite.text, rewrite.status) == (text, "changed")
        assert {edit.evidence[0] for edit in rewrite.edits} == {nearest}
