import hashlib
import json
import time
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace

import pytest
from huggingface_hub import constants

from restyle.runtime.hub import licence_of
from restyle.sharing import word_sources

COMMIT = "ab" * 20

read_vocabulary = word_sources._words_of
cached_vocabulary = cache(read_vocabulary)


@pytest.fixture(scope="module", autouse=True)
def _public_vocabularies_are_read_once():
    """Reading them is half of a small export's time. A local one may change, so it is not cached."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            word_sources,
            "_words_of",
            lambda name: cached_vocabulary(name) if licence_of(name) else read_vocabulary(name),
        )
        yield


def listing(path, folder):
    if "/tree/" not in path:
        return {"id": "team/model", "sha": COMMIT}
    return [
        {"type": "file", "path": file.name, "size": file.stat().st_size, "oid": "0"}
        for file in folder.iterdir()
    ]


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A stand-in for the hub that offers `hub.folder` as team/model. Each new request gets a 429 first."""
    state = SimpleNamespace(folder=None, asked=[], refused=set())

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.asked.append(self.path)
            name = self.path.removeprefix("/team/model/resolve/").partition("/")[2]
            is_there = self.path.startswith("/team/model/resolve/") and (state.folder / name).is_file()
            body = (state.folder / name).read_bytes() if is_there else b""
            if self.path.startswith("/api/models/team/model"):
                is_there, body = True, json.dumps(listing(self.path, state.folder)).encode()
            is_new = (self.command, self.path) not in state.refused
            state.refused.add((self.command, self.path))
            self.send_response(429 if is_new else 200 if is_there else 404)
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", hashlib.sha256(body).hexdigest())
            self.send_header("Content-Length", str(len(body)))
            if not (is_there or is_new):
                self.send_header("X-Error-Code", "EntryNotFound")
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(body)

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr("transformers.utils.hub._hf_api", None)  # a shared client keeps its first address
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(time, "sleep", lambda seconds: None)
        yield state
        server.shutdown()
