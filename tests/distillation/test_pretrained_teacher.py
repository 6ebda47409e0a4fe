"""What `init` and `doctor` tell of a teacher before it is loaded."""

import json

import pytest
from huggingface_hub import constants
from operating import ROOT
from typer.testing import CliRunner

from restyle.cli.app import app
from restyle.config.editing import with_values
from restyle.workspace import creating

SOUP = {"ru": "Суп номер {} был холодным.", "de": "Die Suppe Nummer {} war kalt."}
COMMIT = "1" * 40


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(creating, "initialise_repository", lambda root: None)


def said_by(*command):
    return " ".join(CliRunner().invoke(app, command, catch_exceptions=False).stdout.split())


@pytest.fixture
def doctor(tmp_path):
    def doctor(teacher, language="en"):
        changes = {
            ("teacher", "model"): teacher,
            ("systems", "prompted"): {"method": "prompted"},
            ("data", "benchmark"): None,
            ("data", "language"): language,
        }
        (tmp_path / "params.yaml").write_text(with_values((ROOT / "params.yaml").read_text(), changes))
        said = said_by("doctor")
        assert "ok params.yaml" in said
        return said

    return doctor


@pytest.fixture
def snapshot(tmp_path):
    """The folder of team/model in the hub's cache."""
    (tmp_path / "cache/models--team--model/refs").mkdir(parents=True)
    (tmp_path / "cache/models--team--model/refs/main").write_text(COMMIT)
    (folder := tmp_path / "cache/models--team--model/snapshots" / COMMIT).mkdir(parents=True)
    return folder


@pytest.mark.parametrize(("language", "is_listed"), [("ru", False), ("de", True)])
def test_both_warn_of_a_language_that_the_default_teacher_lacks(tmp_path, monkeypatch, language, is_listed):
    names = (first + second for first in "abcdef" for second in "uvwxyz")
    (tmp_path / "inbox.txt").write_text("\n".join(map(SOUP[language].format, names)))
    options = ("--language", language, "--to", "warm", "--describe", "warm=Warm and kind")
    monkeypatch.setattr(
        "restyle.workspace.recommend._teaching", lambda *_: ("", 60.0)
    )  # whatever the machine
    init = said_by("init", "work", "--data", "inbox.txt", *options)
    assert "System: prompted" in init
    monkeypatch.chdir("work")
    for said in (init, said_by("doctor")):
        assert ("granite-3.3-2b-instruct, does not list" in said) != is_listed
        assert ("does not list Russian (ru)" in said) != is_listed


@pytest.mark.parametrize(
    ("card", "language", "warns"),
    [
        ("language: [en, de]", "ru", True),
        ("language: en", "ru", True),
        ("language: [en, rus_Cyrl]", "ru", False),
        ("language: [en, no]", "no", False),
        ("language: [en, multilingual]", "ru", False),
        ("license: mit", "ru", False),
        ("language: [", "ru", False),
    ],
)
def test_another_teachers_card_is_read_from_the_cache_or_its_folder(doctor, snapshot, card, language, warns):
    (snapshot / "README.md").write_text(f"---\n{card}\n---\nA model.\n")
    for teacher in ("team/model", str(snapshot)):
        assert ("does not list" in doctor(teacher, language)) == warns


def test_a_sharded_model_is_cached_only_once_every_shard_has_come(doctor, snapshot):
    shards = {"first.weight": "model-1.safetensors", "second.weight": "model-2.safetensors"}
    (snapshot / "model.safetensors.index.json").write_text(json.dumps({"weight_map": shards}))
    (snapshot / "model-1.safetensors").touch()
    assert "team/model: not cached" in doctor("team/model")
    (snapshot / "model-2.safetensors").touch()
    assert "ok team/model: cached" in doctor("team/model")
