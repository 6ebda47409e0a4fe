"""What one run is trained with, as a file.

DVC can watch a system's entry only whole, so a new seed in it would retrain the others. In a workspace with
`seeds`, training depends on the run's recipe instead.
"""

import copy
import hashlib
import json
from contextlib import nullcontext, suppress
from io import StringIO
from pathlib import Path
from typing import Any

from restyle.artifacts import layout
from restyle.artifacts.disk import write_text
from restyle.config.params import Params
from restyle.errors import RestyleError


def recipe_path(run: str) -> Path:
    return layout.RECIPES / f"{run}.json"


def recipe_text(params: Params, run: str) -> str:
    entry = params.systems[params.owner_of(run)].model_dump(mode="json", exclude={"seeds"})
    return json.dumps({"seed": params.seed_of(run), "system": entry}, indent=2, sort_keys=True) + "\n"


def check_recipe(params: Params, run: str) -> None:
    """Training reads `params.yaml`, and DVC would record its result under the older recipe."""
    path = recipe_path(run)
    if not path.exists() or path.read_text(encoding="utf-8") != recipe_text(params, run):
        raise RestyleError(f"{path} does not have today's settings of {run}: run `restyle run`")


def keep_trained(root: Path, params: Params) -> None:
    """Spare what is trained when a workspace gains its first `seeds`, or loses its last.

    Where `dvc.lock` has today's seed and settings as parameters, it gains them as a recipe, and the reverse.
    """
    from ruamel.yaml import YAML, YAMLError

    from restyle.workspace.dvc_internals import DVC_LOCK, dvc_lock

    path, yaml = root / DVC_LOCK, YAML(typ="safe", pure=True)  # which reads numbers as DVC does
    if not path.exists():
        return
    entries = yaml.load(root / layout.PARAMS)["systems"]
    with (
        dvc_lock(root) if (root / ".dvc/tmp").is_dir() else nullcontext(),
        suppress(YAMLError, AttributeError, KeyError, TypeError),  # a run sets a damaged lock file aside
    ):
        lock, text = YAML().load(path), StringIO()
        for system in params.systems:
            entry = {key: value for key, value in entries[system].items() if key != "seeds"}
            settings = {"seed": params.seed_of(system), f"systems.{system}": entry}
            for step in ("index", "train"):
                if stage := lock["stages"].get(f"{step}@{system}"):
                    _record_both(stage, settings, _as_dependency(params, system))
        YAML().dump(lock, text)
        write_text(path, text.getvalue())


def _as_dependency(params: Params, run: str) -> dict[str, Any]:
    content = recipe_text(params, run).encode()
    checksum = hashlib.md5(content, usedforsecurity=False).hexdigest()
    return {"path": recipe_path(run).as_posix(), "hash": "md5", "md5": checksum, "size": len(content)}


def _record_both(stage: Any, settings: dict[str, Any], recipe: dict[str, Any]) -> None:
    recorded = stage["params"][layout.PARAMS.name]
    if recipe in stage["deps"]:
        recorded.update(copy.deepcopy(settings))  # shared values would be written as YAML anchors
    elif all(recorded.get(key) == value for key, value in settings.items()):
        stage["deps"].append(recipe)
