"""Imports go one way, from the command line down to the errors."""

import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from imports import MODULES, ROOT, imports_of
from packaging.utils import canonicalize_name

# Each may import only those before it.
LAYERS = (
    *("errors", "settings", "results", "limits", "runtime", "artifacts", "text", "files", "formats"),
    *("styles", "nn", "method", "quality", "rewriting", "distillation", "models", "api", "linting"),
    *("corpora", "metrics", "config", "releases", "workspace", "sharing", "server", "tasks", "sql", "flows"),
    *("experiments", "cli", "__main__", ""),
)


def layer_of(module):
    return [*module.split("."), ""][1]


@pytest.fixture(scope="module")
def imports():
    return [(module, imported) for module in MODULES for imported in imports_of(module)]


def test_no_layer_imports_from_one_above(imports):
    ours = [(module, imported) for module, imported in imports if imported.split(".")[0] == "restyle"]
    assert {layer_of(module) for module in MODULES} == set(LAYERS)
    assert [(a, b) for a, b in ours if LAYERS.index(layer_of(b)) > LAYERS.index(layer_of(a))] == []


def test_no_method_imports_another(imports):
    methods = [
        (a.split(".")[2], b.split(".")[2])
        for a, b in imports
        if layer_of(a) == "models" and b.startswith("restyle.models.")
    ]
    assert methods and all(a == b for a, b in methods)


def test_only_flows_know_prefect_and_dask(imports):
    orchestration = {"prefect", "prefect_dask", "dask", "distributed"}
    assert {layer_of(a) for a, b in imports if b.split(".")[0] in orchestration} == {"flows"}


def test_every_package_that_is_imported_is_declared(imports):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    lines = ["restyle", *project["dependencies"], *extras["train"], *extras["lucene"]]
    declared = {canonicalize_name(re.match(r"[\w.-]+", line)[0]) for line in lines}
    providers = packages_distributions()
    names = {imported.split(".")[0] for _, imported in imports} - sys.stdlib_module_names
    lacking = [
        name for name in names if declared.isdisjoint(map(canonicalize_name, providers.get(name, [name])))
    ]
    assert lacking == []


def test_nothing_imports_pickle(imports):
    assert [a for a, b in imports if b.split(".")[0] in {"pickle", "cloudpickle", "dill", "joblib"}] == []


def test_help_lists_every_command_and_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "restyle", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    listed = {line.split()[0] for line in done.stdout.partition("Commands:\n")[2].splitlines()}
    assert listed == {
        *("init", "preview", "run", "transfer", "check", "fix", "evaluate", "judge", "report", "query"),
        *("ratings", "retrain", "releases", "serve", "export", "config", "doctor", "experiment"),
    }
    loaded = {line.rpartition("|")[2].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"torch", "numpy", "pyarrow", "pydantic", "prefect", "dvc", "duckdb", "rich", "yaml"}


def test_only_the_public_surface_lies_loose_in_the_package():
    loose = {path.stem for path in MODULES["restyle"].parent.glob("*.py")}
    assert loose == {"__init__", "__main__", "api", "errors", "limits", "method", "results", "settings"}


def test_undocumented_names_of_dvc_and_prefect_are_each_in_one_place(imports):
    assert {a for a, b in imports if b.split(".")[0] == "dvc"} == {"restyle.workspace.dvc_internals"}
    private = ("prefect.context", "prefect.events", "prefect.logging", "prefect.server", "prefect._")
    assert {a for a, b in imports if b.startswith(private)} == {"restyle.flows.prefect_internals"}
