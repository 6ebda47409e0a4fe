import shutil
from dataclasses import asdict, replace

import pytest
from fake_model import write_fake_model

import restyle
from restyle import RestyleError
from restyle.artifacts.disk import read_json, write_json
from restyle.rewriting import folder as model_folder


@pytest.fixture
def folder(fake_folder, tmp_path):
    return shutil.copytree(fake_folder, tmp_path / "a=b [copy]")


def test_a_copy_works_alone_and_may_hold_other_files(folder):
    (folder / "release.json").write_text("{}")
    assert restyle.load(str(folder)).transfer("bad", "positive").text == "good"


@pytest.mark.parametrize("name", ["model.json", "lexicon.json", "weights/table.json"])
@pytest.mark.parametrize("harm", [lambda path: path.unlink(), lambda path: path.write_bytes(b"\xff[")])
def test_a_missing_or_damaged_file_is_named(folder, name, harm):
    harm(folder / name)
    with pytest.raises(RestyleError, match=name) as refusal:
        restyle.load(folder)
    assert folder.name in str(refusal.value)


def test_an_altered_manifest_is_refused(folder):
    write_json(folder / "model.json", read_json(folder / "model.json") | {"styles": ["positive", "negative"]})
    with pytest.raises(RestyleError, match=r"model\.json does not match its checksum"):
        restyle.load(folder)


def test_a_newer_format_is_refused_before_anything_else_is_read(folder):
    shutil.rmtree(folder / "weights")
    write_json(folder / "model.json", {"format": model_folder.FORMAT + 1})
    with pytest.raises(RestyleError, match="needs a newer restyle"):
        restyle.load(folder)


def test_settings_that_this_version_lacks_are_refused(folder):
    manifest = replace(model_folder.read_manifest(folder), decoding={"later": 1})
    write_json(folder / "model.json", {"format": 2, **asdict(manifest), "checksum": manifest.checksum})
    with pytest.raises(RestyleError, match="another version"):
        restyle.load(folder)


def test_a_wrong_path_gets_advice(folder):
    with pytest.raises(RestyleError, match="there is no model at"):
        restyle.load(folder / "absent")
    with pytest.raises(RestyleError, match="holds these: a=b"):
        restyle.load(folder.parent)


def test_a_link_switched_during_loading_gives_one_model(folder, tmp_path, monkeypatch):
    other = write_fake_model(tmp_path / "other", {"bad": "fine"})
    live, verify = tmp_path / "live", model_folder.verify
    live.symlink_to(folder)

    def switch_then_verify(*arguments):
        live.unlink()
        live.symlink_to(other)
        verify(*arguments)

    monkeypatch.setattr(model_folder, "verify", switch_then_verify)
    assert restyle.load(live).transfer("bad", "positive").text == "good"
