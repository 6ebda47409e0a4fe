"""The rows of the comparison, their runs, and which is an ablation of which, by the resolved settings."""

import json
from collections.abc import Mapping
from typing import Any

import pyarrow as pa

from restyle.artifacts import layout
from restyle.artifacts.disk import read_json
from restyle.artifacts.parquet import column
from restyle.artifacts.schemas.pairs import TEACHER, read_pairs
from restyle.config.params import Params
from restyle.config.presets import leaves
from restyle.metrics.summary import flags
from restyle.settings import Budget, Settings

SYSTEM = column(
    "system", pa.string(), "The name of a system, a variant or outputs made elsewhere, or `human`"
)
RUN = column("run", pa.string(), "The system under one seed. The first has the system's own name")

ENTRIES = pa.schema(
    [
        SYSTEM,
        column("position", pa.int32(), "Its place in `params.yaml`"),
        column("kind", pa.string(), "`ours`, `published`, `added`, `baseline`, `copy` or `human`"),
        column("method", pa.string(), "Its method, if it is `ours`"),
        column("learnt_from", pa.string(), "Such as `labels`, `pairs` or `a prompt`"),
        column("weights", pa.string(), "The system that was trained for it"),
        column("parent", pa.string(), "The system that it is an ablation or a variant of"),
        column(
            "changes", pa.string(), "How its settings differ from its parent's, or else from the preset's"
        ),
        column("changed", pa.list_(pa.string()), "The names of those settings"),
        column("members", pa.list_(pa.string()), "A cascade's systems"),
        column("needs", pa.list_(pa.string()), "The shared networks and files that it was trained with"),
        column("k", pa.int32(), "How many sentences it retrieves"),
        column("budget", pa.float64(), "The examples that it read in training, as a share of the preset's"),
        column("seeds", pa.int32(), "How many of its runs have scores. Null in a workspace without `seeds`"),
        column("sample", pa.int32(), "How many test rows it was scored on, if `test_rows` leaves some out"),
        column("flags", pa.list_(pa.string()), "Ways of failing that some measures reward, such as copying"),
    ]
)

Changes = dict[str, str]

# The other published systems were trained on the benchmark's labelled sentences.
_NOT_FROM_LABELS = {"published-t5": "pairs", "published-delete": "a word list"}

RUNS = pa.schema(
    [
        SYSTEM,
        RUN,
        column("weights", pa.string(), "The run that was trained for it"),
        column("seed", pa.string(), "Its seed, as text, since it may not fit an integer"),
        column("place", pa.int32(), "Its place in `params.yaml`"),
    ]
)


def entries(params: Params, summary: dict[str, Any]) -> list[dict[str, Any]]:
    """A row of ENTRIES for each name in the settings, and for the human rewrites. No seeds or flags yet."""
    changes = {name: _changes(_preset(params, name), params.training_of(name)) for name in params.systems}
    rows = [_ours(params, name, *_parent(params, name, changes)) for name in params.systems]
    for name, variant in params.variants.items():
        overrides = _changes(params.decoding_of(variant.system), params.decoding_of(name))
        rows.append(_ours(params, name, variant.system, overrides))
    sentences = sum(summary["counts"]["train"].values())
    for row in rows:
        row["learnt_from"] = _learnt_from(params, row["weights"], has_pairs=bool(summary.get("pairs")))
        full = _examples(_preset(params, row["weights"]), sentences)
        row["budget"] = _examples(params.training_of(row["weights"]), sentences) / full if full else 1.0
    for name, external in params.external.items():
        kind = "baseline" if external.kind == "deletion" else external.kind
        learnt = _NOT_FROM_LABELS.get(name, "a prompt" if name.endswith("few-shot") else "labels")
        rows.append(
            {"system": name, "kind": kind, "learnt_from": None if kind in ("copy", "added") else learnt}
        )
    is_taken = any(row["system"] == "human" for row in rows)
    rows.append({"system": "human (references)" if is_taken else "human", "kind": "human"})
    return [row | {"position": position} for position, row in enumerate(rows)]


def _learnt_from(params: Params, system: str, *, has_pairs: bool) -> str:
    config = params.training_of(system)
    if config.members:
        return "; ".join(
            dict.fromkeys(_learnt_from(params, member, has_pairs=has_pairs) for member in config.members)
        )
    if config.folders:
        return "its own data"
    if "prompts" in config.needs and "pairs" not in config.needs:
        return "a prompt"
    takes_pairs = not {"given", "pairs"}.isdisjoint(config.needs)
    if takes_pairs and has_pairs:
        sources = ["pairs"]
    else:
        sources = ["labels"] * (not params.is_small_start) + ["corrections"] * (
            takes_pairs and _has_corrections()
        )
    record = layout.COSTS / "pairs.json"
    is_taught = "pairs" in config.needs and record.exists() and TEACHER in read_json(record)["origins"]
    *others, last = sources + ["a teacher"] * (params.is_small_start or is_taught)
    return f"{', '.join(others)} and {last}" if others else last


def _has_corrections() -> bool:
    return (
        layout.VERDICTS.exists()
        and layout.CORRECTED_PAIRS.exists()
        and bool(read_pairs(layout.CORRECTED_PAIRS))
    )


def _ours(params: Params, name: str, parent: str | None, changes: Changes) -> dict[str, Any]:
    system = params.system_of(name)
    members = params.training_of(system).members
    return {
        "system": name,
        "kind": "ours",
        "method": params.method_of(name),
        "weights": system,
        "parent": parent,
        "changes": "; ".join(f"{key}: {value}" for key, value in changes.items()),
        "changed": list(changes),
        "members": members,
        "needs": sorted({need for part in (system, *members) for need in params.training_of(part).needs}),
        "k": getattr(params.training_of(system), "k", None),
    }


def _parent(params: Params, name: str, changes: dict[str, Changes]) -> tuple[str | None, Changes]:
    """The system that departs from the preset in the most of the same ways, and in no other."""
    overrides = changes[name].items()
    relatives = [
        other
        for other in params.systems
        if params.method_of(other) == params.method_of(name) and changes[other].items() < overrides
    ]
    parent = max(relatives, key=lambda other: len(changes[other]), default=None)
    return parent, {key: value for key, value in overrides if parent is None or key not in changes[parent]}


def _preset(params: Params, system: str) -> Settings:
    return params.method_config(params.method_of(system))


def _changes(base: Settings, changed: Settings) -> Changes:
    before = _flat(base)
    return {key: value for key, value in _flat(changed).items() if before.get(key) != value}


def _flat(settings: Settings) -> Changes:
    values = leaves(settings.model_dump(mode="json"))
    return {".".join(key): json.dumps(value).replace('"', "") for key, value in values if value != {}}


def _examples(settings: Settings, sentences: int) -> int:
    if isinstance(settings, Budget):
        return settings.steps_for(sentences) * settings.batch
    return sum(_examples(value, sentences) for _, value in settings if isinstance(value, Settings))


def runs_table(params: Params, runs: list[str]) -> pa.Table:
    rows = [
        {
            "run": run,
            "system": params.owner_of(run),
            "weights": params.system_of(run),
            "seed": str(params.seed_of(run)),
            "place": place,
        }
        for place, run in enumerate(runs)
    ]
    return pa.Table.from_pylist(rows, RUNS)


def flags_of_runs(params: Params, scores: Mapping[str, pa.Table]) -> list[str]:
    """One seed's way of failing flags the system, since it is in the mean."""
    flagged: dict[str, list[str]] = {}
    for run, table in scores.items():
        for flag in flags(table):
            flagged.setdefault(flag, []).append(run)
    return [
        flag if len(runs) == len(scores) else f"{flag} under {_seeds(params, runs)}"
        for flag, runs in flagged.items()
    ]


def _seeds(params: Params, runs: list[str]) -> str:
    return f"seed{'s' * (len(runs) > 1)} {', '.join(str(params.seed_of(run)) for run in runs)}"
