import os
import re
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
import staged_model
import uvicorn
from browsing import browser  # noqa: F401
from fake_model import write_fake_model
from playwright.sync_api import expect
from staged_model import Stage, eventually

import restyle
from restyle.server.app import create_app
from restyle.server.live import LiveModel, Served

expect.set_options(timeout=60_000)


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


@pytest.fixture
def serve():
    """Serves a `Model` or a `LiveModel` from a thread, which costs far less than a process. Gives the URL.

    `serve.app(app)` serves any app, and `serve.stop(url)` ends either early.
    """
    running = {}

    def start(model, **options):
        fixed = SimpleNamespace(served=Served(model, "0001"), refresh=lambda: None)
        live = model if isinstance(model, LiveModel) else fixed
        return start_app(create_app(live, **options))

    def start_app(app):
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
        listener = socket.create_server(("127.0.0.1", 0))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        running[url] = server, thread
        return url

    def stop(url):
        server, thread = running.pop(url)
        server.should_exit = True
        thread.join(60)

    start.app, start.stop = start_app, stop
    yield start
    for url in list(running):
        stop(url)


@pytest.fixture(scope="session")
def graft():
    """A tiny real model, with a checker."""
    return restyle.load(Path(__file__).parents[1] / "compatibility/format-2/releases/0001")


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


@pytest.fixture
def page(browser):  # noqa: F811
    """As wide as a phone. It must raise no error, keep to its policy and its server, and not overflow."""
    context = browser.new_context(viewport={"width": 390, "height": 800}, reduced_motion="reduce")
    page = context.new_page()
    page.set_default_timeout(60_000)
    urls, errors = [], []
    page.on("request", lambda request: urls.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: "Security Policy" in message.text and errors.append(message.text))
    yield page
    overflow = page.evaluate("document.documentElement.scrollWidth") - page.viewport_size["width"]
    context.close()
    assert (errors, overflow) == ([], 0)
    assert all(url.startswith("http://127.0.0.1:") for url in urls)
