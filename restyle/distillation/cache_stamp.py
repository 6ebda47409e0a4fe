"""What the teacher's answers depend on and `params.yaml` does not say, in a file that DVC can watch.

That is whether the user has deleted the answers, and whether the environment names another endpoint. A clone
has no answers either, but nobody deleted them, so what it pulls stays up to date.
"""

import hashlib
import os
import uuid
from contextlib import suppress
from pathlib import Path

from restyle.artifacts import layout
from restyle.artifacts.disk import read_json, write_json
from restyle.distillation.settings import ENDPOINT

STAMP = layout.STATE / "teacher.json"


def usage_mark(answers: Path) -> Path:
    """An empty file that outlives the answers, to show that there were some."""
    return answers.with_suffix(".used")


def renew_cache_stamp(root: Path) -> None:
    """Writes nothing if nothing has changed."""
    old, mark = _read(root / STAMP), usage_mark(root / layout.ANSWERS)
    is_deleted = mark.exists() and not (root / layout.ANSWERS).exists()
    generation = old.get("generation") or _read(root / layout.PROMPTS).get("cache", {}).get("generation", "")
    new = {
        "generation": uuid.uuid4().hex if is_deleted else generation,
        "endpoint": _digest(os.getenv(ENDPOINT)),
    }
    if new != old:
        write_json(root / STAMP, new)
    if is_deleted:
        mark.unlink(missing_ok=True)


def cache_identity(endpoint: str | None) -> dict[str, str]:
    """Given `teacher.endpoint`. It goes into model folders, so the endpoint is there only as a hash."""
    stamp = _read(STAMP)
    fields = {
        "generation": stamp.get("generation"),
        "endpoint": endpoint and (stamp.get("endpoint") or _digest(endpoint)),
    }
    return {name: value for name, value in fields.items() if value}


def _digest(endpoint: str | None) -> str:
    return hashlib.sha256(endpoint.rstrip("/").encode(errors="replace")).hexdigest()[:16] if endpoint else ""


def _read(path: Path) -> dict:
    with suppress(FileNotFoundError, ValueError, TypeError):
        return dict(read_json(path))
    return {}
