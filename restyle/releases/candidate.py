"""The model that the pipeline has just built, with what a release records about it."""

import hashlib
import json
from typing import Any

from restyle.artifacts import layout
from restyle.artifacts.disk import read_json, sha256
from restyle.config.params import Params
from restyle.metrics.facts import CALIBRATION
from restyle.releases.store import ReleaseCandidate
from restyle.rewriting.folder import read_manifest


def describe_candidate(params: Params, *, first: bool, name: str | None = None) -> ReleaseCandidate:
    """`first` says that no model is live. By default the model is that of `release.system`."""
    name = name or params.release.system
    folder, settings = layout.MODELS / name, settings_of(params, name)
    model = read_manifest(folder).checksum
    # Not which release is live: a rollback must not let in a candidate that was refused before it.
    gate_inputs = [model, first, sha256(layout.TEST_CASES), settings["release"]["gate"]]
    gate_inputs += [
        settings["judges"],
        settings["evaluation"],
        params.test_rows_of(name),
        params.report.resamples,
    ]
    gate_inputs += [sha256(path) for path in (CALIBRATION, layout.VERDICTS) if path.exists()]
    trial = hashlib.sha256(json.dumps(gate_inputs).encode()).hexdigest()
    data_hash, rewrites = read_json(layout.SUMMARY)["data_hash"], layout.OUTPUTS / f"{name}.parquet"
    return ReleaseCandidate(name, folder, model, data_hash, settings, trial, rewrites=rewrites)


def settings_of(params: Params, name: str) -> dict[str, Any]:
    """The resolved settings that bear on one model. They are whole, since a later default may differ."""
    settings = params.model_dump(
        mode="json", include={"seed", "threads", "data", "preset", "checking", "evaluation", "release"}
    )
    settings["seed"] = params.seed_of(name)
    training = params.training_of(params.system_of(name))
    sections = {
        "pretrain": params.pretrain,
        "training": training,
        "decoding": params.decoding_of(name),
        "checker": params.checker,
        "judges": params.judges,
    }
    if params.is_small_start or training.members or not {"pairs", "prompts"}.isdisjoint(training.needs):
        sections |= {"teacher": params.teacher, "asking": params.asking, "pairs": params.pairs}
    return settings | {key: section.model_dump(mode="json") for key, section in sections.items()}
