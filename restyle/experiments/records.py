"""A finished run as one small file for git: its scores, curves and cost, and what made it."""

import json
import math
import re
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from restyle.artifacts import layout
from restyle.artifacts.disk import read_json, write_text
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.training import CURVES
from restyle.config.params import Params, load_resolved
from restyle.config.yaml_reading import parse_yaml
from restyle.corpora.benchmarks import load_benchmark
from restyle.corpora.preparing import data_hash
from restyle.errors import RestyleError
from restyle.experiments.catalogue import Part, is_ours, runs_of
from restyle.settings import Settings
from restyle.workspace.commits import restyles_commit


class Curve(Settings):
    phase: str
    metric: str
    steps: list[int]
    points: list[float]


class Record(Settings):
    format: Literal[1] = 1
    scores: dict[str, float]
    cpu_minutes: dict[str, float]  # of each stage of its training, the shared networks' included
    code: dict[str, str]  # restyle's commit, and the stages' code hashes
    data_hash: str
    settings: dict[str, Any]
    curves: list[Curve]


class Records:
    """Those of one corpus."""

    def __init__(self, folder: Path, corpus: str, params: Params) -> None:
        self.params, self._folder = params, folder.absolute() / "scores" / corpus

    def runs(self, part: Part) -> list[str]:
        """Every row's first seed comes first, so that the table fills early."""
        by_seed = zip_longest(*(runs_of(self.params, row) for row in part.rows))
        return [run for runs in by_seed for run in runs if run]

    def missing(self, part: Part) -> list[str]:
        return [run for run in self.runs(part) if self.get(run) is None]

    def get(self, run: str) -> Record | None:
        """None unless it was made with today's settings and data."""
        path = self._folder / f"{run}.json"
        if not path.exists():
            return None
        try:
            record = Record.model_validate_json(path.read_bytes())
        except ValidationError as error:
            raise RestyleError(
                f"{path} is damaged, or from a newer restyle: restore it, or delete it to run it again"
            ) from error
        is_current = record.settings == _settings(self.params, run) and record.data_hash == self.data_hash
        return record if is_current else None

    @property
    def data_hash(self) -> str:
        return _benchmarks_hash(self.params.data.benchmark)

    def save(self, run: str) -> None:
        """From the workspace in the current folder, in which the run has been measured."""
        params = load_resolved()
        record = Record(
            scores=read_json(layout.MEASURES / f"{run}.json"),
            cpu_minutes={
                stage: round(read_json(layout.COSTS / f"{stage}.json")["cpu_seconds"] / 60, 2)
                for stage in _training_stages(params, run)
            },
            code=_code(params, run),
            data_hash=read_json(layout.SUMMARY)["data_hash"],
            settings=_settings(params, run),
            curves=_curves(run) if params.owner_of(run) in params.systems else [],
        )
        text = json.dumps(record.model_dump(), indent=2)
        # Each list of numbers goes on one line.
        text = re.sub(r"\[[-+\d.e,\s]+]", lambda numbers: "".join(numbers[0].split()), text)
        write_text(self._folder / f"{run}.json", text + "\n")


@cache
def _benchmarks_hash(benchmark: str) -> str:
    return data_hash(load_benchmark(benchmark))


def _settings(params: Params, run: str) -> dict[str, Any]:
    """Only those that bear on this run, so that a change to another system keeps it."""
    found: dict[str, Any] = {name: getattr(params, name) for name in ("seed", "threads", "data", "judges")}
    if run in params.external:
        found["external"] = params.external[run]
    if is_ours(params, run):
        training = params.training_of(params.system_of(run))
        found |= {f"pretrain.{need}": getattr(params.pretrain, need) for need in training.needs}
        found |= {"method": params.method_of(run), "training_seed": params.seed_of(run)}
        found |= {"training": training, "decoding": params.decoding_of(run)}
        found |= {"checker": params.checker, "checking": params.checking}
    return {
        name: value.model_dump(mode="json", exclude_none=True) if isinstance(value, BaseModel) else value
        for name, value in found.items()
    }


def _training_stages(params: Params, run: str) -> list[str]:
    if not is_ours(params, run):
        return []
    system = params.system_of(run)
    shared = [f"pretrain-{need}" for need in params.training_of(system).needs]
    return [*shared, f"index-{system}", f"train-{system}"]


def _code(params: Params, run: str) -> dict[str, str]:
    resolved = parse_yaml(layout.RESOLVED.read_bytes())
    found = {"commit": str(restyles_commit() or "none")}
    found |= {stage: resolved["code"][stage] for stage in ("preprocess", "judges", "measure")}
    if is_ours(params, run):
        found["pretrain"] = resolved["code"]["pretrain"]
        found["training"] = resolved["training"][params.system_of(run)]["code"]
        found["rewriting"] = resolved["rewriting"][run]["code"]
    return found


def _curves(run: str) -> list[Curve]:
    curves: dict[tuple[str, str], Curve] = {}
    for row in read_table(layout.CURVES / f"train-{run}.parquet", CURVES).to_pylist():
        if math.isfinite(row["value"]):
            phase, metric = row["phase"], row["metric"]
            curve = curves.setdefault((phase, metric), Curve(phase=phase, metric=metric, steps=[], points=[]))
            curve.steps.append(row["step"])
            curve.points.append(float(f"{row['value']:.4g}"))
    return list(curves.values())
