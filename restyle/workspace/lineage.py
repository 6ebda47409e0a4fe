"""What made a model, as it was at training. It lies in the model's folder, outside its checksum."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import yaml

from restyle.artifacts import layout
from restyle.artifacts.disk import atomic, read_json, write_json, write_text
from restyle.config.params import Params
from restyle.rewriting.folder import LINEAGE, LINEAGE_RECORD
from restyle.workspace.environment import environment

_LOCK = "dvc.lock"

Stages = dict[str, dict[str, Any]]


def write_lineage(params: Params, name: str) -> None:
    system = params.system_of(name)
    stages = _ancestors(_locked_stages(), [layout.WEIGHTS / system, layout.CHECKER])
    environments = {stage: found for stage, entry in stages.items() if (found := _environment_of(entry))}
    environments[f"transfer@{name}"] = packing = environment()
    training = environments.get(f"train@{system}", packing)
    pretrained = {
        model: revision for e in environments.values() for model, revision in e["pretrained"].items()
    }
    record = {
        "system": name,
        "data_hash": read_json(layout.SUMMARY)["data_hash"],
        **training,
        "pretrained": pretrained,
        "exceptions": {stage: found for stage, e in environments.items() if (found := _unlike(e, training))},
    }
    pins = (
        f"{package}=={version}\n" for package, version in training["packages"].items() if package != "restyle"
    )
    with atomic(layout.MODELS / name / LINEAGE) as folder:
        write_json(folder / LINEAGE_RECORD, record)
        write_text(folder / "constraints.txt", "".join(pins))
        for file, values in (
            (layout.PARAMS, params.model_dump(mode="json")),
            (_LOCK, {"schema": "2.0", "stages": stages}),
        ):
            write_text(folder / file, yaml.safe_dump(values, sort_keys=False, allow_unicode=True))


def _locked_stages() -> Stages:
    if not Path(_LOCK).exists():
        return {}
    from restyle.workspace.dvc_internals import dvc_lock

    with dvc_lock():
        return yaml.load(Path(_LOCK).read_bytes(), yaml.CSafeLoader)["stages"]


def _ancestors(stages: Stages, paths: Iterable[Path]) -> Stages:
    """The stages that wrote these paths or into them, and all before those."""
    found, waiting = set(), list(paths)
    while waiting:
        wanted = waiting.pop()
        for stage, entry in stages.items():
            if stage not in found and any(path.is_relative_to(wanted) for path in _paths(entry, "outs")):
                found.add(stage)
                waiting += _paths(entry, "deps")
    return {stage: entry for stage, entry in stages.items() if stage in found}


def _paths(entry: Mapping[str, Any], kind: str) -> list[Path]:
    return [Path(file["path"]) for file in entry.get(kind, ())]


def _environment_of(entry: Mapping[str, Any]) -> dict[str, Any] | None:
    costs = (path for path in _paths(entry, "outs") if path.parent == layout.COSTS and path.exists())
    return next((read_json(path).get("environment") for path in costs), None)


def _unlike(stage: Mapping[str, Any], training: Mapping[str, Any]) -> dict[str, Any]:
    """A stage that was up to date may have run long before training did."""
    found = {key: stage[key] for key in ("commit", "restyle_commit", "python") if stage[key] != training[key]}
    packages = dict(sorted(stage["packages"].items() - training["packages"].items()))
    return found | ({"packages": packages} if packages else {})
