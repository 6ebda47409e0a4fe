"""How long the report takes for 25 systems on 1,000 sentences: `python benchmarks/report.py`.

The scores are made up, since the time depends only on their number.
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from made_up_workspace import made_up_cases, write_workspace


def main() -> None:
    systems: dict[str, dict] = {method: {"method": method} for method in ("graft", "pto", "tsst")}
    systems |= {f"tsst-k{k}": {"method": "tsst", "k": k} for k in (1, 3, 10)}
    systems |= {
        f"tsst-no-{loss}": {"method": "tsst", "losses": {loss: 0}} for loss in ("cyc", "adv", "ret", "bow")
    }
    external = {f"published-{number}": {"kind": "published"} for number in range(25 - len(systems))}
    with tempfile.TemporaryDirectory() as folder:
        write_workspace(Path(folder), made_up_cases(1000, references=4), systems=systems, external=external)
        started = time.monotonic()
        subprocess.run(
            [sys.executable, "-m", "restyle.tasks", "report"],
            cwd=folder,
            check=True,
            stdout=subprocess.DEVNULL,
        )
        seconds, usage = time.monotonic() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
        size = Path(folder, "reports/index.html").stat().st_size
    print(
        f"{seconds:.1f} s, {usage.ru_utime + usage.ru_stime:.1f} CPU-seconds, a page of {size / 1e6:.1f} MB"
    )


if __name__ == "__main__":
    main()
