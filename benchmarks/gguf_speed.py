"""One sentence alone, through restyle and through llama.cpp on the same recast's GGUF export.

Each has one thread, and is loaded and warmed first. llama.cpp's server keeps the prompt in its cache, and
writes one greedy rewrite. Restyle's time includes its candidates, their reranking and the status.
The two take turns, so that a busy machine slows them alike. `llama-server` must be on PATH.
"""

import argparse
import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psutil
import torch

import restyle
from restyle.errors import RestyleError, one_line_errors
from restyle.rewriting.folder import read_manifest
from restyle.sharing.exporting import LONGEST_REPLY
from restyle.sharing.gguf.exporting import GGUF, check_gguf, export_gguf

# Without `--device none`, a build with BLAS turns the weights into floats for each long prompt.
OPTIONS = ("--threads", "1", "--parallel", "1", "--device", "none", "--offline", "--log-disable")

Timed = Callable[[str], tuple[str, float]]  # a text's rewrite, and the CPU seconds that it took


def ours(model: restyle.Model, target: str) -> Timed:
    def rewrite(text: str) -> tuple[str, float]:
        start = time.process_time()
        return model.transfer(text, target).text, time.process_time() - start

    return rewrite


@contextmanager
def llama_cpp(path: Path, target: str, options: Sequence[str]) -> Iterator[Timed]:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    with (
        psutil.Popen(
            ["llama-server", "--model", path, "--port", str(port), *OPTIONS, *options],
            stdout=subprocess.DEVNULL,
        ) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=None) as client,
    ):

        def rewrite(text: str) -> tuple[str, float]:
            start = sum(server.cpu_times()[:2])
            messages = [{"role": "system", "content": target}, {"role": "user", "content": text}]
            request = {"messages": messages, "max_tokens": LONGEST_REPLY}
            [choice] = client.post("/v1/chat/completions", json=request).raise_for_status().json()["choices"]
            return choice["message"]["content"].strip(), sum(server.cpu_times()[:2]) - start

        try:
            while server.poll() is None:
                with suppress(httpx.TransportError):
                    if client.get("/health").is_success:
                        break
                time.sleep(0.2)
            else:
                raise RestyleError("llama-server did not start")
            yield rewrite
        finally:
            with suppress(psutil.NoSuchProcess):
                server.kill()


def compare(folder: Path, texts: Sequence[str], target: str | None, options: Sequence[str]) -> None:
    """The first text only warms them."""
    manifest = read_manifest(folder)
    check_gguf(folder, manifest)
    target = target or manifest.offered[-1]
    with TemporaryDirectory() as scratch:
        export_gguf(folder, manifest, Path(scratch), None, was_refused=False)
        with llama_cpp(Path(scratch, GGUF), target, options) as theirs:
            sides = {"restyle": ours(restyle.load(folder, device="cpu"), target), "llama.cpp": theirs}
            _, *rows = [[rewrite(text) for rewrite in sides.values()] for text in texts]
    for name, results in zip(sides, zip(*rows, strict=True), strict=True):
        print(f"{name:12}{1000 * sum(seconds for _, seconds in results) / len(rows):8.0f} CPU-ms a sentence")
    print(f"The same rewrite for {sum(mine == other for (mine, _), (other, _) in rows)} of {len(rows)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to llama-server.")
    parser.add_argument("model", type=Path, help="a recast's folder")
    parser.add_argument("sentences", type=Path, help="a file with one on each line")
    parser.add_argument("--to", help="the style (default: the model's last)")
    options, others = parser.parse_known_args()
    torch.set_num_threads(1)
    with one_line_errors():
        texts = list(filter(str.strip, options.sentences.read_text(encoding="utf-8").splitlines()))
        if len(texts) < 2 or not shutil.which("llama-server"):
            raise RestyleError("this needs two sentences or more, and llama-server on PATH")
        compare(options.model, texts, options.to, others)


if __name__ == "__main__":
    main()
