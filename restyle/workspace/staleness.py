"""Which scores on disk today's settings and corpus did not make."""

from pathlib import Path
from typing import Any

from restyle.config.params import Params
from restyle.workspace.dvc_internals import DVC_LOCK, outdated_stages
from restyle.workspace.resolving import resolved

SCORING_STAGES = ("evaluate", "evaluate-variant", "evaluate-external")


def stale_runs(params: Params) -> set[str]:
    """Runs, external systems and the row of people's rewrites."""
    if not (DVC_LOCK.exists() and Path(".dvc").is_dir()):
        return set()
    today = resolved(params)

    def is_current(key: str, locked: Any) -> bool:
        parts = key.split(".")
        if "code" in (parts[0], parts[-1]):
            return True
        value: Any = today
        for name in parts:
            value = value and value.get(name)
        return _without_code(value) == _without_code(locked)

    stages = (stage.partition("@") for stage in outdated_stages(is_current))
    return {run or "human" for kind, _, run in stages if kind in (*SCORING_STAGES, "evaluate-cases")}


def _without_code(value: Any) -> Any:
    return {key: part for key, part in value.items() if key != "code"} if isinstance(value, dict) else value
