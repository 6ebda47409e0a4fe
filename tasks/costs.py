"""What each stage cost, and what it ran with."""

import resource
import sys
import time
from typing import Any

from restyle.artifacts import layout
from restyle.artifacts.disk import write_json
from restyle.workspace.environment import environment


def record_cost(stage: str, **facts: Any) -> None:
    """Write this process's CPU time and peak memory so far, with any other facts."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    cost = {"cpu_seconds": round(time.process_time(), 1), "peak_megabytes": round(peak / 1e6)}
    write_json(layout.COSTS / f"{stage}.json", cost | facts | {"environment": environment()})
