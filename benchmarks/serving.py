"""Load `restyle serve` with one-sentence requests while a release happens, and compare it with the library.

python benchmarks/serving.py MODEL SENTENCES
"""

import argparse
import itertools
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any

import restyle
from restyle.rewriting.folder import read_manifest

RELEASE_SECONDS = 120


@contextmanager
def server(root: Path) -> Iterator[int]:
    command = [sys.executable, "-m", "restyle", "serve", "--port=0", f"--model={root / 'live'}"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr
            line = process.stderr.readline()
            if not (address := re.search(r"http://.*:(\d+)", line)):
                sys.exit(line)
            yield int(address[1])
        finally:
            process.terminate()


def call(connection: HTTPConnection, route: str, body: Any = None) -> Any:
    content = body and json.dumps(body).encode()
    connection.request("POST" if body else "GET", route, content, {"Content-Type": "application/json"})
    return json.load(connection.getresponse())


def served_model(port: int) -> str:
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        return call(connection, "/health")["model"]


def release(root: Path, name: str) -> None:
    (root / "next").symlink_to(name)
    (root / "next").replace(root / "live")


def load(root: Path, port: int, cases: list[restyle.Rewrite], clients: int) -> list[tuple[float, bool]]:
    """Each request's seconds, and whether it got the library's text. Goes on until the release is served."""
    numbers, halfway, released = itertools.count(), threading.Event(), threading.Event()

    def client() -> list[tuple[float, bool]]:
        results = []
        with closing(HTTPConnection("127.0.0.1", port)) as connection:
            while (number := next(numbers)) < len(cases) or not released.is_set():
                if number >= len(cases) // 2:
                    halfway.set()
                case, started = cases[number % len(cases)], time.perf_counter()
                try:
                    answer = call(connection, "/transfer", {"texts": [case.source], "to": case.target})
                    right = answer["rewrites"][0]["text"] == case.text
                except (OSError, HTTPException, KeyError, ValueError):
                    right = False
                    connection.close()
                results.append((time.perf_counter() - started, right))
        return results

    with ThreadPoolExecutor(clients) as pool:
        running = [pool.submit(client) for _ in range(clients)]
        try:
            halfway.wait()
            release(root, "second")
            deadline = time.monotonic() + RELEASE_SECONDS
            while served_model(port) != "second":
                if time.monotonic() > deadline:
                    sys.exit("the server never took up the release")
                time.sleep(0.1)
        finally:
            released.set()
    return [result for future in running for result in future.result()]


def time_library(path: Path, texts: list[str], to: str, batch: int) -> tuple[list[restyle.Rewrite], float]:
    """The rewrites, and texts a second. It loads afresh, since a model may remember what it has read."""
    model = restyle.load(path)
    model.transfer("This warms it up.", to)
    rewrites, started = [], time.perf_counter()
    for start in range(0, len(texts), batch):
        rewrites += model.transfer_many(texts[start : start + batch], to)
    return rewrites, len(texts) / (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", type=Path)
    parser.add_argument("sentences", type=Path, help="a file with one sentence a line")
    parser.add_argument("--to", help="the target style; by default the model's last")
    parser.add_argument("--requests", type=int, default=2000)
    parser.add_argument("--clients", type=int, default=32)
    args = parser.parse_args()

    lines = filter(str.strip, args.sentences.read_text(encoding="utf-8").splitlines())
    texts = list(itertools.islice(itertools.cycle(lines), args.requests))
    to = args.to or read_manifest(args.model).styles[-1]
    cases, library = time_library(args.model, texts, to, len(texts))
    # Each client waits for its answer, so no server could make larger batches than these.
    _, in_batches = time_library(args.model, texts, to, args.clients)

    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        for name in ("first", "second"):
            shutil.copytree(args.model, root / name)
        release(root, "first")
        with server(root) as port:
            served_model(port)
            started = time.perf_counter()
            results = load(root, port, cases, args.clients)
            served = len(results) / (time.perf_counter() - started)

    errors = sum(not right for _, right in results)
    percentiles = statistics.quantiles([1000 * seconds for seconds, _ in results], n=100)
    print(f"{len(results):,} requests from {args.clients} clients, with a release: {errors} errors")
    print(f"latency: p50 {percentiles[49]:.0f} ms, p95 {percentiles[94]:.0f} ms")
    print(f"server: {served:.0f} sentences a second")
    for how, rate in (("all in one call", library), (f"{args.clients} a call", in_batches)):
        print(f"library, {how}: {rate:.0f} a second, of which the server reaches {served / rate:.0%}")
    sys.exit(errors > 0)


if __name__ == "__main__":
    main()
