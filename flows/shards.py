"""Rewrite a stream of texts on Dask, a shard at a time, and keep finished shards for the next attempt."""

import hashlib
import json
import shutil
import socket
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import version
from itertools import islice
from pathlib import Path

from distributed import Client, Future
from filelock import FileLock, Timeout
from prefect import task
from prefect.cache_policies import NO_CACHE

from restyle.artifacts.disk import atomic
from restyle.errors import RestyleError
from restyle.flows.cluster import dask_client, result_of, task_slots
from restyle.flows.server import has_external_server, prefect_api
from restyle.flows.shard_worker import ModelCopy, rewrite_shard
from restyle.limits import batches
from restyle.results import Rewrite
from restyle.rewriting.folder import MANIFEST, read_manifest, verify
from restyle.runtime.lifetime import is_abandoned_draft

SHARD_BATCHES = 2
SHARDS_PER_SLOT = 3  # in flight: enough that no worker waits for a slower one, and it bounds memory


@dataclass(frozen=True)
class _Shard:
    path: Path
    future: Future | None  # None if an earlier attempt finished it

    def collect(self) -> list[Rewrite]:
        if self.future is not None:
            result = result_of(self.future)
            with atomic(self.path) as draft:
                draft.write_bytes(result)
        return [Rewrite.from_dict(fields) for fields in json.loads(self.path.read_bytes())]


@contextmanager
def shard_folder(output: Path) -> Iterator[Path]:
    """Where the shards of `output` wait. It outlives a failure, and goes once the block succeeds."""
    folder = output.with_name(f".{output.name}.shards")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / "lock").acquire(blocking=False)
    except Timeout:
        raise RestyleError(f"another `restyle transfer` is writing {output}") from None
    try:
        with lock:
            _remove_dead_drafts(output.resolve())
            yield folder
    except BaseException:
        if not any(folder.glob("*.json")):
            shutil.rmtree(folder)
        raise
    shutil.rmtree(folder)


def transfer_in_shards(
    model: Path,
    texts: Iterable[str],
    write: Callable[[list[Rewrite]], None],
    *,
    to: str,
    strength: float,
    keep: Sequence[str],
    min_quality: float | None = None,
    folder: Path,
    workers: int | None = None,
    scheduler: str | None = None,
    device: str = "auto",
) -> None:
    """Pass the rewrites of `texts` to `write` in order, reading only a few shards a worker ahead of it."""
    checksum, copy = _pack(model, device)
    options = {"to": to, "strength": strength, "keep": list(keep), "min_quality": min_quality}
    job = _digest([version("restyle"), options, checksum])
    # The next attempt has the same name, and so replaces a copy that a killed one left on the scheduler.
    plugin = f"restyle-{_digest([socket.gethostname(), str(folder.resolve()), job])}"
    with (
        _shard_task() as rewrite,
        dask_client(workers, scheduler) as client,
        _on_workers(client, copy, plugin),
    ):
        pending: deque[_Shard] = deque()
        for shard in _split(texts):
            path = folder / f"{_digest([job, shard])}.json"
            if _is_finished(path):
                pending.append(_Shard(path, None))
            else:
                future = client.submit(rewrite, plugin, json.dumps(shard).encode(), options, pure=False)
                pending.append(_Shard(path, future))
            while len(pending) > SHARDS_PER_SLOT * task_slots(client):
                write(pending.popleft().collect())
        while pending:
            write(pending.popleft().collect())


def _remove_dead_drafts(output: Path) -> None:
    """A killed attempt leaves its half-written output, which may be large."""
    for path in output.parent.glob(".partial-*"):
        if path.name.split("-", 2)[2:] == [output.name] and is_abandoned_draft(path):
            path.unlink()


@contextmanager
def _shard_task() -> Iterator[Callable[..., bytes]]:
    """Each shard is a Prefect task run if there is a server to record it; none is started just for that."""
    if has_external_server():
        with prefect_api():
            yield task(persist_result=False, cache_policy=NO_CACHE)(rewrite_shard)
    else:
        yield rewrite_shard


@contextmanager
def _on_workers(client: Client, model: ModelCopy, name: str) -> Iterator[None]:
    client.register_plugin(model, name=name)
    try:
        yield
    finally:
        with suppress(Exception):  # a cluster that has gone holds no copy
            client.unregister_worker_plugin(name)


def _pack(model: Path, device: str) -> tuple[str, ModelCopy]:
    folder = model.resolve()  # once, since a release may move the link
    manifest = read_manifest(folder)
    verify(folder, manifest)
    files = {name: (folder / name).read_bytes() for name in (MANIFEST, *manifest.files)}
    return manifest.checksum, ModelCopy(str(folder), files, device)


def _split(texts: Iterable[str]) -> Iterator[list[str]]:
    """Whole batches, as one process would make them, so that not even rounding depends on the shards."""
    remaining = batches(texts)
    while shard := [text for batch in islice(remaining, SHARD_BATCHES) for text in batch]:
        yield shard


def _is_finished(path: Path) -> bool:
    try:
        json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):  # a power cut can leave a renamed file without its bytes
        return False
    return True


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
