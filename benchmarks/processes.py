"""What a command costs. Import nothing large beside this: a child's peak memory starts at its parent's."""

import os
import subprocess
import sys
import time
from typing import Any, NamedTuple


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # at its peak


def cost_of(module: str, *arguments: str, **options: Any) -> Cost:
    options.setdefault("stdout", subprocess.DEVNULL)
    started = time.perf_counter()
    child = subprocess.Popen([sys.executable, "-m", module, *arguments], **options)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{module} {' '.join(arguments)} failed in {options.get('cwd', '.')}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak / 1e6)
