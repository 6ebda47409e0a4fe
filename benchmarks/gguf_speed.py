"""One sentence alone, through restyle and through llama.cpp and Ollama on the same recast's GGUF export.

It runs whichever of `llama-server` and `ollama` are on PATH. Each has one thread, is loaded and warmed first,
keeps the prompt in its cache and writes one greedy rewrite. Restyle's time includes its candidates, their
reranking and the status. They take turns, so that a busy machine slows them alike.

conda-forge's llama.cpp uses no AVX, so it flatters restyle. Its Ollama has llama.cpp's kernels for each CPU.
"""

import argparse
import os
import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx
import psutil
import torch

import restyle
from restyle.errors import RestyleError, one_line_errors
from restyle.rewriting.folder import read_manifest
from restyle.sharing.exporting import LONGEST_REPLY
from restyle.sharing.gguf.exporting import GGUF, MODELFILE, check_gguf, export_gguf

Timed = Callable[[str, str], tuple[str, float]]  # from a text and a style, its rewrite and the CPU seconds


def ours(model: restyle.Model) -> Timed:
    def rewrite(text: str, target: str) -> tuple[str, float]:
        start = time.process_time()
        return model.transfer(text, target).text, time.process_time() - start

    return rewrite


@contextmanager
def llama_cpp(folder: Path, port: int) -> Iterator[Timed]:
    options = ["--threads", "1", "--parallel", "1", "--n-gpu-layers", "0", "--offline"]
    with served(["llama-server", "--model", GGUF, "--port", str(port), *options], port, cwd=folder) as timed:
        yield timed


@contextmanager
def ollama(folder: Path, port: int) -> Iterator[Timed]:
    with (folder / MODELFILE).open("a", encoding="utf-8") as file:
        file.write("PARAMETER num_thread 1\nPARAMETER num_gpu 0\n")
    settings = {"HOME": str(folder), "OLLAMA_HOST": f"127.0.0.1:{port}", "OLLAMA_NO_CLOUD": "1"}
    options: dict[str, Any] = {"env": settings | {"PATH": os.environ["PATH"]}, "cwd": folder}
    with served(["ollama", "serve"], port, **options) as timed:
        subprocess.run(["ollama", "create", "recast"], check=True, capture_output=True, **options)
        yield timed


SERVERS = {"llama-server": llama_cpp, "ollama": ollama}


@contextmanager
def served(command: Sequence[str], port: int, **options: Any) -> Iterator[Timed]:
    with (
        psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{port}/v1", trust_env=False, timeout=None) as client,
    ):

        def seconds() -> float:
            return sum(sum(each.cpu_times()[:2]) for each in (server, *server.children(recursive=True)))

        def rewrite(text: str, target: str) -> tuple[str, float]:
            messages = [{"role": "system", "content": target}, {"role": "user", "content": text}]
            request, start = {"model": "recast", "messages": messages, "max_tokens": LONGEST_REPLY}, seconds()
            [choice] = client.post("/chat/completions", json=request).raise_for_status().json()["choices"]
            return choice["message"]["content"].strip(), seconds() - start

        try:
            while server.poll() is None:
                with suppress(httpx.TransportError):
                    if client.get("/models").is_success:
                        break
                time.sleep(0.2)
            else:
                raise RestyleError(f"{command[0]} did not start")
            yield rewrite
        finally:
            with suppress(psutil.NoSuchProcess):
                server.terminate()


def spare_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return spare.getsockname()[1]


def compare(folder: Path, texts: Sequence[str], target: str | None) -> None:
    """The first text only warms them."""
    manifest = read_manifest(folder)
    check_gguf(folder, manifest)
    with TemporaryDirectory() as scratch, ExitStack() as running:
        export_gguf(folder, manifest, Path(scratch), None, was_refused=False)
        sides = {"restyle": ours(restyle.load(folder, device="cpu"))}
        for name in filter(shutil.which, SERVERS):
            sides[name] = running.enter_context(SERVERS[name](Path(scratch), spare_port()))
        _, *rows = [[side(text, target or manifest.offered[-1]) for side in sides.values()] for text in texts]
    print(f"{f'{len(rows)} sentences':16}{'CPU-ms each':>12}{'as restyle':>12}")
    for column, name in enumerate(sides):
        same = sum(row[column][0] == row[0][0] for row in rows)
        print(f"{name:16}{1000 * sum(row[column][1] for row in rows) / len(rows):12.0f}{same:12}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a recast's folder")
    parser.add_argument("sentences", type=Path, help="a file with one on each line")
    parser.add_argument("--to", help="the style (default: the model's last)")
    options = parser.parse_args()
    torch.set_num_threads(1)
    with one_line_errors():
        texts = list(filter(str.strip, options.sentences.read_text(encoding="utf-8").splitlines()))
        if len(texts) < 2 or not any(map(shutil.which, SERVERS)):
            raise RestyleError("this needs two sentences or more, and llama-server or ollama on PATH")
        compare(options.model, texts, options.to)


if __name__ == "__main__":
    main()
