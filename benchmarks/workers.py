"""Time `restyle transfer` on a large table with one worker and with two, and measure its memory at two sizes.

python benchmarks/workers.py MODEL SENTENCES
"""

import argparse
import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from restyle.artifacts.disk import sha256
from restyle.rewriting.folder import read_manifest


class Run(NamedTuple):
    seconds: float
    output: str  # its checksum


def write_table(path: Path, sentences: list[str], rows: int) -> Path:
    """In a random order, since a shard that repeats an earlier one is not rewritten again."""
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(random.Random(0).choices(sentences, k=rows))])
    return path


def measure(label: str, table: Path, *options: str) -> Run:
    """Wall time includes start-up. Memory is resident, sampled, and summed over the processes."""
    output = table.with_name("output.csv")
    command = [
        sys.executable,
        "-m",
        "restyle",
        "transfer",
        f"--input={table}",
        f"--output={output}",
        *options,
    ]
    started, command_peak, total_peak = time.perf_counter(), 0, 0
    with psutil.Popen(command, env=os.environ | {"OMP_NUM_THREADS": "1"}, stderr=subprocess.PIPE) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                sizes = [member.memory_info().rss for member in (process, *process.children(recursive=True))]
                command_peak, total_peak = max(command_peak, sizes[0]), max(total_peak, sum(sizes))
            time.sleep(0.25)
        if process.returncode:
            sys.exit(process.stderr.read().decode())
    seconds = time.perf_counter() - started
    print(f"{label:<28}{seconds:>8.1f}{command_peak / 1e6:>14.0f}{total_peak / 1e6:>10.0f}", flush=True)
    return Run(seconds, sha256(output))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", type=Path)
    parser.add_argument("sentences", type=Path, help="a file with one sentence a line")
    parser.add_argument("--to", help="the target style; by default the model's last")
    parser.add_argument("--rows", type=int, default=100_000, help="the smaller table has a fifth of them")
    parser.add_argument("--plain", action="store_true", help="also run in one process, without Dask")
    args = parser.parse_args()

    sentences = list(filter(str.strip, args.sentences.read_text(encoding="utf-8").splitlines()))
    options = f"--model={args.model}", f"--to={args.to or read_manifest(args.model).styles[-1]}"
    with tempfile.TemporaryDirectory() as folder:
        small = write_table(Path(folder, "small.csv"), sentences, args.rows // 5)
        large = write_table(Path(folder, "large.csv"), sentences, args.rows)
        print(f"{'':<28}{'seconds':>8}{'command, MB':>14}{'all, MB':>10}")
        measure(f"{args.rows // 5:,} rows, 2 workers", small, *options, "--workers=2")
        two = measure(f"{args.rows:,} rows, 2 workers", large, *options, "--workers=2")
        others = {"1 worker": measure(f"{args.rows:,} rows, 1 worker", large, *options, "--workers=1")}
        if args.plain:
            others["1 process"] = measure(f"{args.rows:,} rows, 1 process", large, *options)

    for name, run in others.items():
        verdict = "the same" if run.output == two.output else "A DIFFERENT"
        print(f"2 workers are {run.seconds / two.seconds:.2f} times as fast as {name}, with {verdict} output")
    sys.exit(any(run.output != two.output for run in others.values()))


if __name__ == "__main__":
    main()
