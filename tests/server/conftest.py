import os
import re
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import httpx
import pytest
import staged_model
from fake_model import write_fake_model
from staged_model import Stage, eventually


@contextmanager
def serving(root, *arguments, **environment):
    """`restyle serve` in a process of its own, with `root` as its workspace."""
    stage, log = Stage(root), root / "log"
    command = [sys.executable, staged_model.__file__, "serve", "--port=0", *arguments]
    with log.open("wb") as file:
        env = os.environ | stage.environment() | environment
        process = subprocess.Popen(command, cwd=root, env=env, stdout=file, stderr=file)

    def address():
        assert process.poll() is None, log.read_text()
        return re.search(r"http://\S+", log.read_text())

    try:
        url = eventually(address)[0]
        with httpx.Client(base_url=url, timeout=120, trust_env=False, limits=httpx.Limits()) as client:
            client.get("/health")
            yield SimpleNamespace(url=url, client=client, root=root, stage=stage, log=log, process=process)
    finally:
        process.kill()
        process.wait()


@pytest.fixture(scope="session")
def start_server():
    return serving


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    root = tmp_path_factory.mktemp("open")
    with serving(root, "--model", write_fake_model(root / "table")) as server:
        yield server


@pytest.fixture
def server(shared_server):
    shared_server.stage.reset()
    yield shared_server
    shared_server.stage.go()


@pytest.fixture(scope="session")
def locked_server(tmp_path_factory):
    root = tmp_path_factory.mktemp("locked")
    with serving(root, "--model", write_fake_model(root / "table"), RESTYLE_TOKEN="open-sesame") as server:
        yield server
