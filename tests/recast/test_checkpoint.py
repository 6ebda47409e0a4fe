"""Other people's sequence-to-sequence models as a `checkpoint`."""

import json
import shutil
from types import SimpleNamespace

import pytest
import torch
from operating import ROOT
from transformers import GenerationConfig

from restyle.artifacts import layout
from restyle.models.checkpoint import decode as checkpoint
from restyle.models.checkpoint import train as copying
from restyle.models.checkpoint.config import Config as CheckpointConfig
from restyle.models.checkpoint.method import Decoding as CheckpointDecoding
from restyle.nn.corpus import Split
from restyle.nn.loop import Run
from restyle.rewriting.sentences import files
from restyle.rewriting.sentences.adapter import Direction

CPU, STORED = torch.device("cpu"), ROOT / "tests/compatibility/recast-2"
TEXTS = ["the soup was rude .", "the soup was kind ."]
WORDS = [tuple(text.split()) for text in TEXTS]
CORPUS = SimpleNamespace(styles=("negative", "positive"), train=Split(TEXTS, WORDS, [], [0, 1]))


def change_json(path, changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.fixture
def written(tmp_path, monkeypatch):
    """The candidates of a tiny BART as a checkpoint, with settings from before it is copied, or after."""
    base = shutil.copytree(STORED / "weights/network", tmp_path / "base")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(files, "read_language", lambda: "en")
    shutil.copytree(STORED / "checker", layout.NEEDS / "checkpoint/checker")

    def written(name, copied_with=None, stored_with=None):
        folder, config = tmp_path / name, CheckpointConfig(model=str(base), prefix="{target}: ")
        change_json(base / "generation_config.json", copied_with or {})
        copying.train(config, CORPUS, None, None, Run(), folder)
        change_json(folder / "network/generation_config.json", stored_with or {})
        (candidates,) = checkpoint.load(folder, CheckpointDecoding(), CPU).write(Direction(0, 1), TEXTS[:1])
        return [candidate.text for candidate in candidates]

    return written


@pytest.mark.parametrize(
    "settings",
    [
        {"min_length": 56},
        {"min_new_tokens": 56},
        {"encoder_no_repeat_ngram_size": 1},
        {"return_dict_in_generate": True},
        {"num_beams": 4, "num_beam_groups": 2, "diversity_penalty": 1.0},
        {"temperature": 0.5},
    ],
    ids=min,
)
def test_a_checkpoint_rewrites_whatever_task_its_settings_were_for(written, settings):
    plain = written("plain")
    assert plain
    assert written("stored", stored_with=settings) == written("copied", copied_with=settings) == plain


def test_a_checkpoint_keeps_the_settings_that_rank_its_rewrites(written, tmp_path):
    written("copy", copied_with={"repetition_penalty": 1.25, "length_penalty": 2.0})
    settings = GenerationConfig.from_pretrained(tmp_path / "copy/network")
    assert (settings.repetition_penalty, settings.length_penalty) == (1.25, 2.0)
