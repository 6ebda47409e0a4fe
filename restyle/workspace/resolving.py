"""What `data/resolved.yaml` holds: every setting, and a hash of each stage's code."""

import json
from typing import Any

from restyle.config.params import Params
from restyle.workspace.dependencies import code_hash, metric_modules, rewriting_modules, training_modules

_SHARED_STAGES = (
    *("preprocess", "pretrain", "needs", "judges", "checker", "prompts", "teacher"),
    *("corrections", "fill", "offers", "pairs", "external", "evaluate", "measure", "report"),
)


def resolved(params: Params) -> dict[str, Any]:
    runs = [run for system in params.systems for run in params.runs_of(system)]
    members = {member for system in params.systems for member in params.training_of(system).members}
    values = params.model_dump(mode="json") | {
        **{
            name: getattr(params, name).model_dump(mode="json")
            for name in ("pretrain", "judges", "checker", "asking")
        },
        "training": {run: _training(params, run) for run in runs},
        "rewriting": {name: _rewriting(params, name) for name in params.runs},
        "members": {name: params.decoding_of(name).model_dump(mode="json") for name in sorted(members)},
        "metric": {name: _metric(params, name) for name in params.metrics},
        "code": {stage: code_hash(f"tasks.{stage}") for stage in _SHARED_STAGES},
    }
    return json.loads(json.dumps(values))  # shares no part, so its YAML has no anchors


def _training(params: Params, run: str) -> dict[str, Any]:
    settings, method = params.training_of(run).model_dump(mode="json"), params.method_of(run)
    return {"seed": params.seed_of(run), "settings": settings, "code": code_hash(*training_modules(method))}


def _metric(params: Params, name: str) -> dict[str, Any]:
    settings = params.metric_config(name).model_dump(mode="json")
    return {"settings": settings, "code": code_hash(*metric_modules(name))}


def _rewriting(params: Params, name: str) -> dict[str, Any]:
    methods = map(params.method_of, [name, *params.training_of(params.system_of(name)).members])
    decoding = params.decoding_of(name).model_dump(mode="json")
    sample = {"test_rows": rows} if (rows := params.test_rows_of(name)) else {}
    return {"decoding": decoding, **sample, "code": code_hash(*rewriting_modules(*methods))}
