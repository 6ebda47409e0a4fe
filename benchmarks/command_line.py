"""`restyle transfer` from a cold start: one line, a tenth of a file's lines and all of them, on one thread.

One line is then rewritten with every thread, alone and beside a program that keeps one core busy.
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile

from processes import cost_of


@contextmanager
def busy_core() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as other:
        try:
            yield
        finally:
            other.kill()


def measure(label: str, lines: Sequence[bytes], options: Sequence[str], threads: int) -> None:
    with TemporaryFile() as file:
        file.write(b"\n".join(lines))
        file.seek(0)
        environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
        cost = cost_of("restyle", "transfer", *options, stdin=file, env=environment)
    print(f"{label:16}{len(lines):6}{cost.seconds:10.1f}{cost.cpu_seconds:14.1f}{cost.megabytes:10.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("sentences", type=Path, help="a file with one on each line")
    parser.add_argument("--to", help="the style, if the model has several")
    given = parser.parse_args()
    lines = list(filter(bytes.strip, given.sentences.read_bytes().splitlines()))
    options, cores = [f"--model={given.model}", *([f"--to={given.to}"] if given.to else [])], os.cpu_count()
    print(f"{'':16}{'lines':>6}{'seconds':>10}{'CPU-seconds':>14}{'peak MB':>10}")
    for part in (lines[:1], lines[::10], lines):
        measure("one thread", part, options, 1)
    measure("every thread", lines[:1], options, cores or 1)
    with busy_core():
        measure("one core busy", lines[:1], options, cores or 1)


if __name__ == "__main__":
    main()
