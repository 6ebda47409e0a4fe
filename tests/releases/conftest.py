from pathlib import Path

import pytest

from restyle.releases.store import Releases


@pytest.fixture
def releases(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("seen").write_text("hashes")
    return Releases()
