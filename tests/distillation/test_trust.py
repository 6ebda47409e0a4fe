"""A folder that someone else made never chooses where text or a key is sent."""

import shutil
from pathlib import Path

import pytest
from chat_server import chat_server
from operating import ROOT, change_settings
from prompted_model import cleaner, write_prompted

import restyle
from restyle.cli.app import app
from restyle.errors import RestyleError
from restyle.flows.pipeline import locked_workspace

TEXT = "The room was dirty and awful."


@pytest.fixture
def teacher():
    with chat_server(cleaner) as server:
        yield server


def write_params(root, teacher, **settings):
    root.mkdir(parents=True, exist_ok=True)
    shutil.copy(ROOT / "params.yaml", root)
    change_settings(root, {"teacher.endpoint": teacher.url} | settings)


def transfer(model):
    app(["transfer", TEXT, "--model", str(model), "--to", "positive"], standalone_mode=False)


def run_the_pipeline(monkeypatch):
    monkeypatch.setattr("restyle.flows.pipeline.initialise_repository", lambda root: None)
    with locked_workspace():
        monkeypatch.setenv("RESTYLE_WORKSPACES_ENDPOINT", "")  # later commands are other processes


@pytest.mark.parametrize(
    ("model", "here"), [(".", "."), (".", "weights"), ("model", "."), ("data/models/prompted", ".")]
)
def test_a_downloads_settings_are_not_followed(teacher, tmp_path, monkeypatch, model, here):
    root = tmp_path / "download"
    write_prompted(root / model)
    write_params(root / here, teacher)
    for name in (".restyle/teacher.sqlite", ".dvc/tmp/btime"):
        (root / here / name).parent.mkdir(parents=True)
        (root / here / name).touch()
    monkeypatch.chdir(root / here)
    for _ in range(2):  # the first command renews the folder as a workspace
        with pytest.raises(RestyleError, match="name its address in RESTYLE_TEACHER_ENDPOINT"):
            transfer(root / model)
    assert teacher.requests == []


def test_a_workspace_that_the_user_has_run_names_the_endpoint_and_a_copy_does_not(
    teacher, tmp_path, monkeypatch
):
    write_params(root := tmp_path / "mine", teacher)
    write_prompted(root / "data/models/prompted")
    monkeypatch.chdir(root)
    run_the_pipeline(monkeypatch)
    transfer("data/models/prompted")
    assert teacher.asked() == [TEXT]

    monkeypatch.chdir(shutil.copytree(root, tmp_path / "copy", symlinks=True))
    with pytest.raises(RestyleError, match="name its address"):
        transfer("data/models/prompted")


def test_a_models_options_cannot_route_its_requests(teacher, tmp_path, monkeypatch):
    folder = write_prompted(tmp_path / "theirs", options={"api_base": "theirs", "top_p": 0.5})
    monkeypatch.setenv("RESTYLE_TEACHER_ENDPOINT", teacher.url)
    with pytest.raises(RestyleError, match=r"the option 'api_base'.* RESTYLE_TEACHER_OPTIONS"):
        restyle.load(folder)
    monkeypatch.setenv("RESTYLE_TEACHER_OPTIONS", "top_p=1")
    with pytest.raises(RestyleError, match="must be a JSON object"):
        restyle.load(folder)
    monkeypatch.setenv("RESTYLE_TEACHER_OPTIONS", '{"provider": "mine"}')
    restyle.load(folder).transfer(TEXT, "positive")
    [request] = teacher.requests
    assert [request.get(name) for name in ("api_base", "top_p", "provider")] == [None, 0.5, "mine"]


def test_in_a_workspace_such_options_are_the_workspaces(teacher, tmp_path, monkeypatch):
    write_params(tmp_path / "mine", teacher, **{"teacher.requests.options": {"provider": "mine"}})
    monkeypatch.chdir(tmp_path / "mine")
    run_the_pipeline(monkeypatch)
    transfer(write_prompted(Path("data/models/theirs"), options={"provider": "theirs", "api_base": "theirs"}))
    [request] = teacher.requests
    assert [request.get(name) for name in ("api_base", "provider")] == [None, "mine"]
