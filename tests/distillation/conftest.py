import pytest


@pytest.fixture(autouse=True)
def _nothing_named(monkeypatch, tmp_path):
    """Commands name an endpoint for their whole process, and list the user's workspaces."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    for name in ("TEACHER_ENDPOINT", "TEACHER_OPTIONS", "WORKSPACES_ENDPOINT", "WORKSPACES_OPTIONS"):
        monkeypatch.setenv(f"RESTYLE_{name}", "")
