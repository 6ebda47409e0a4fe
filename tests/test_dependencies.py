"""A stage reruns when its code changes, and only then: what it declares against what it imports."""

import functools

import pytest
import yaml
from imports import MODULES, imports_of
from operating import ROOT

from restyle.config.params import load_params
from restyle.method import METHODS, config_class
from restyle.workspace.pipeline import Extras, Runs, pipeline_text

# These carry values and errors around a stage, and compute none of its result. We do not look inside.
PLUMBING = (
    *("errors", "models/errors", "methods/__init__", "storage/", "workspace/"),
    *(f"runtime/{name}" for name in ("devices", "progress")),
    *(f"tasks/{name}" for name in ("costs", "resumable")),
    *(f"{package}/settings" for package in ("checker", "corpora", "metrics", "models", "pairs", "teaching")),
    "models/common/config",
)


def entry_points(stage, methods):
    """The stage's module, and those of a method that it finds by name."""
    task = stage["cmd"].split()[3]
    by_name = {"index": "core.training", "train": "core.training", "transfer": "loading"}.get(task)
    return [
        f"restyle.tasks.{task}",
        *(f"restyle.methods.{method}.{by_name}" for method in methods if by_name),
    ]


def name_of(module):
    return MODULES[module].relative_to(ROOT).as_posix().removeprefix("restyle/")


@functools.cache
def direct_imports(module):
    found = (name if name in MODULES else name.rpartition(".")[0] for name in imports_of(module))
    return {name for name in found if name in MODULES}


def imported(stage, methods):
    found, waiting = set(), entry_points(stage, methods)
    while waiting:
        if (module := waiting.pop()) not in found and not name_of(module).startswith(PLUMBING):
            found.add(module)
            waiting += direct_imports(module)
    return set(map(name_of, found))


def declared(stage, method):
    deps = (dep.replace("${item.method}", method) for dep in stage.get("deps", ()))
    return [dep.removeprefix("${code}/") for dep in deps if dep.startswith("${code}/")]


def passed_on(stage, method):
    """The code whose hashes the stage is given with its method's needs."""
    return config_class(method).code if "data/needs/${item.method}" in stage.get("deps", ()) else ()


def covers(path, name):
    return name == path or name.startswith(f"{path}/")


ONE_RUN = Runs({"tsst": {"owner": "tsst", "method": "tsst"}}, {})
STAGES = {
    name: stage.get("do", stage)
    for extras, runs in ((Extras(small_start=True), ONE_RUN), (Extras(), None))
    for name, stage in yaml.safe_load(pipeline_text(METHODS, extras, runs))["stages"].items()
}
del STAGES["setup"]  # it makes the link through which the others find their code


def methods_of(name, method):
    return METHODS if name == "transfer-variant" else [method]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", STAGES)
def test_all_that_a_stage_imports_is_declared(name, method):
    paths = [*declared(STAGES[name], method), *passed_on(STAGES[name], method)]
    used = imported(STAGES[name], methods_of(name, method))
    assert sorted(file for file in used if not any(covers(path, file) for path in paths)) == []


@pytest.mark.parametrize("name", STAGES)
def test_all_that_a_stage_declares_is_imported(name):
    """File by file. What a stage before it imports does no harm, since a change there reaches it anyway."""
    before = {
        "transfer": "train",
        "transfer-variant": "train",
        "offers": "transfer",
        "external": "preprocess",
        "preprocess": "external",
    } | {f"needs-{method}": "train" for method in METHODS}
    used = imported(STAGES[name], METHODS) | imported(STAGES[before.get(name, name)], METHODS)
    if name == "needs-cascade":  # as for a variant, it has all of each member's method
        used |= imported(STAGES["transfer"], METHODS)
    paths = {path for method in METHODS for path in declared(STAGES[name], method)}
    files = {name_of(module) for module in MODULES} - used
    assert all((ROOT / "restyle" / path).exists() for path in paths)
    spare = [
        file for file in files if not file.startswith(PLUMBING) and any(covers(path, file) for path in paths)
    ]
    assert sorted(file for file in spare if not file.endswith("__init__.py")) == []


def test_the_checkout_has_the_pipeline_that_a_workspace_gets():
    methods = load_params(ROOT / "params.yaml").methods
    assert (ROOT / "dvc.yaml").read_text() == pipeline_text(methods), "`restyle doctor` renews it"
