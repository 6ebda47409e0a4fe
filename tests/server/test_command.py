import socket
import subprocess
import sys
from pathlib import Path

import pytest

from restyle.cli.serve import serve
from restyle.errors import RestyleError


def test_a_taken_port_gives_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        command = [sys.executable, "-m", "restyle", "serve", "--model", tmp_path, f"--port={port}"]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (
        1,
        f"error: port {port} is already in use; choose another with --port\n",
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"model": None}, "no model at releases/live or data/models/recast or data/models/graft"),
        ({}, "not a model folder"),
        ({"edit": True}, "so it needs --style FILE"),
        ({"model": None, "teacher": "other"}, "go with --style"),
        ({"style": Path("house.yaml")}, "either --model FOLDER or --style FILE"),
        ({"model": None, "style": Path("house.yaml"), "edit": True}, "there is no style file house.yaml"),
        ({"host": "0.0.0.0"}, "needs --token"),
        ({"host": "::"}, "needs --token"),
        ({"host": ""}, "needs --token"),
        ({"token": ""}, "the token must be"),
        ({"token": "two words"}, "the token must be"),
    ],
)
def test_what_cannot_be_served_is_named(tmp_path, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(RestyleError, match=cause):
        serve(**{"model": tmp_path, "port": 0, **options})
