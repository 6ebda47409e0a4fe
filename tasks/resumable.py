"""A training run that shows progress and survives being killed."""

import hashlib
import json
import os
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import torch

from restyle.artifacts import layout
from restyle.artifacts.disk import read_json, sha256, write_json
from restyle.artifacts.parquet import write_table
from restyle.artifacts.schemas.training import CURVES
from restyle.artifacts.tensors import read_tensors, write_tensors
from restyle.config.params import Params
from restyle.nn.loop import Run, State
from restyle.runtime import progress
from restyle.runtime.devices import choose_device, repeatable
from restyle.settings import Settings
from restyle.tasks.costs import record_cost
from restyle.workspace.dependencies import code_hash, training_modules

T = TypeVar("T")


class ResumableRun(Run):
    def __init__(self, stage: str, folder: Path, seed: int, device: torch.device) -> None:
        super().__init__(seed, device)
        self._stage, self._folder = stage, folder
        self._interval = float(os.environ.get("RESTYLE_CHECKPOINT_SECONDS", 30))
        self._saved = time.monotonic()
        notes = folder / "notes.json"
        earlier: Any = read_json(notes) if notes.exists() else {"curves": [], "cpu_seconds": 0.0}
        self.curves, self._earlier_seconds = earlier["curves"], earlier["cpu_seconds"]

    @property
    def cpu_seconds(self) -> float:
        return self._earlier_seconds + time.process_time()

    def track(self, items: Iterable[T], label: str, total: int) -> Iterator[T]:
        return progress.track(items, f"{self._stage}, {label}", total)

    def restore(self, phase: str) -> State | None:
        path = self._folder / f"{phase}.safetensors"
        if not path.exists():
            return None
        print(f"{self._stage}, {phase}: resuming from a checkpoint", flush=True)
        return read_tensors(path)

    def save(self, phase: str, state: State) -> None:
        write_json(self._folder / "notes.json", {"curves": self.curves, "cpu_seconds": self.cpu_seconds})
        write_tensors(self._folder / f"{phase}.safetensors", state)
        self._saved = time.monotonic()

    def checkpoint_due(self) -> bool:
        return time.monotonic() - self._saved >= self._interval


@contextmanager
def resumable(stage: str, params: Params, config: Settings, inputs: Iterable[Path]) -> Iterator[Run]:
    """Run a stage's training, then write its curves and cost.

    DVC deletes a stage's outputs before it runs, so checkpoints are kept elsewhere, under a hash of all that
    the result depends on, until the stage succeeds.
    """
    torch.set_num_threads(params.threads)
    torch.set_flush_denormal(True)  # Adam's moments of rare words decay into slow denormal numbers
    device, (seed, code) = repeatable(choose_device(params.device)), _seed_and_code(stage, params)
    home = layout.STATE / "checkpoints" / stage
    folder = home / _fingerprint([config.model_dump_json(), seed, code, params.threads, str(device)], inputs)
    for stale in set(home.glob("*")) - {folder}:
        shutil.rmtree(stale)
    run = ResumableRun(stage, folder, seed, device)
    yield run
    # A resumed run logs some points a second time.
    points = {(point["phase"], point["step"], point["metric"]): point for point in run.curves}
    write_table(layout.CURVES / f"{stage}.parquet", CURVES, list(points.values()))
    record_cost(stage, cpu_seconds=round(run.cpu_seconds, 1))
    shutil.rmtree(home, ignore_errors=True)


def _seed_and_code(stage: str, params: Params) -> tuple[int, str]:
    """What the systems share stays at the workspace's seed."""
    step, _, run = stage.partition("-")
    if step in ("index", "train"):
        return params.seed_of(run), code_hash(*training_modules(params.method_of(run)))
    return params.seed, code_hash(f"tasks.{step}")


def _fingerprint(settings: list[object], inputs: Iterable[Path]) -> str:
    files = [file for path in inputs for file in ([path] if path.is_file() else sorted(path.rglob("*")))]
    hashes = [sha256(file) for file in files if file.is_file()]
    return hashlib.sha256(json.dumps([settings, hashes]).encode()).hexdigest()[:16]
