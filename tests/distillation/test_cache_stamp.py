"""DVC runs the teacher's stages again when their answers would differ, and only then."""

import shutil
from pathlib import Path

import pytest
import yaml
from operating import change_settings, sample_rows, write_rows

from restyle.artifacts import layout
from restyle.cli.app import app
from restyle.distillation.cache import AnswerCache
from restyle.distillation.prompts import Prompt
from restyle.distillation.reply_filter import lack_of
from restyle.distillation.served import ServedTeacher
from restyle.distillation.settings import Requests
from restyle.tasks import preprocess, prompts
from restyle.workspace import creating
from restyle.workspace.upgrading import upgrade

FIRST, SECOND = "http://localhost/first/v1", "http://localhost/second/v1"  # nothing is sent


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setattr(creating, "initialise_repository", lambda root: None)
    monkeypatch.chdir(tmp_path)
    write_rows(tmp_path / "reviews.csv", sample_rows(400))
    app(f"init mine --data reviews.csv --teacher mock --endpoint {FIRST}".split(), standalone_mode=False)
    monkeypatch.chdir(root := tmp_path / "mine")
    change_settings(root, {"systems.prompted": {"method": "prompted"}})
    preprocess.run(upgrade(root))
    return root


def as_dvc_sees_it():
    """The inputs of the stage `prompts`, and its output, on which the stages that ask depend."""
    params = upgrade(Path.cwd())
    paths = map(Path, yaml.safe_load(layout.PIPELINE.read_text())["stages"]["prompts"]["deps"])
    inputs = [params.teacher, *(path.read_bytes() for path in paths if path.is_file())]
    prompts.run(params)
    return inputs, layout.PROMPTS.read_bytes()


def differences(before, after):
    return [old != new for old, new in zip(before, after, strict=True)]


def use_the_answers():
    teacher = ServedTeacher("mock", FIRST, Requests())
    AnswerCache(layout.ANSWERS).known(teacher, Prompt("loud", ("a", "b"), ()), [], lack_of)


def test_another_endpoint_is_asked_again(root, monkeypatch):
    first = as_dvc_sees_it()
    monkeypatch.setenv("RESTYLE_TEACHER_ENDPOINT", SECOND)
    overridden = as_dvc_sees_it()
    assert differences(first, overridden) == [True, True]
    monkeypatch.delenv("RESTYLE_TEACHER_ENDPOINT")
    change_settings(root, {"teacher.endpoint": SECOND})
    assert as_dvc_sees_it()[1] == overridden[1]
    assert b"localhost" not in overridden[1]


def test_deleted_answers_are_asked_for_again_but_a_clone_that_has_none_is_up_to_date(root):
    first = as_dvc_sees_it()
    use_the_answers()
    assert as_dvc_sees_it() == first
    layout.ANSWERS.unlink()
    second = as_dvc_sees_it()
    assert differences(first, second) == [True, True]
    assert as_dvc_sees_it() == second
    use_the_answers()
    shutil.rmtree(layout.STATE)
    assert as_dvc_sees_it() == second
