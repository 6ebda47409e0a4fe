"""What a stage runs with, besides its settings and its inputs."""

import hashlib
from functools import cache
from importlib.metadata import distributions
from pathlib import Path
from platform import python_version
from typing import Any

from restyle.artifacts import layout
from restyle.artifacts.disk import sha256
from restyle.runtime import hub
from restyle.workspace.commits import restyles_commit, workspaces_commit


def environment() -> dict[str, Any]:
    """Call it when the stage has loaded its pretrained models."""
    workspace, code = workspaces_commit(), restyles_commit()
    return {
        "commit": workspace and workspace.hash,
        "restyle_commit": code and code.hash + "-dirty" * code.has_changes,
        "python": python_version(),
        "pretrained": {name: _revision(name) for name in sorted(hub.LOADED) if not _is_a_stages(name)},
        "packages": _packages(),
    }


@cache
def _packages() -> dict[str, str]:
    found = (distribution.metadata for distribution in reversed(list(distributions())))  # the first one wins
    versions = {entry["Name"].lower(): entry["Version"] for entry in found if "Name" in entry}
    return dict(sorted(versions.items()))


def _is_a_stages(name: str) -> bool:
    """dvc.lock has the hashes of those."""
    return Path(name).is_dir() and Path(name).resolve().is_relative_to(layout.DATA.resolve())


def _revision(name: str) -> str | None:
    if not Path(name).is_dir():
        return hub.revision_of(name) if hub.is_hub_name(name) else None
    files = "".join(sha256(path) for path in sorted(Path(name).iterdir()) if path.is_file())
    return f"sha256:{hashlib.sha256(files.encode()).hexdigest()}"
