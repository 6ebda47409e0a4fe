"""Imports go one way: models <- library <- tasks <- flows <- command line."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = ("models", "library", "tasks", "flows", "cli")
LINKED = ("models", "tasks", "flows")


def layer_of(module):
    part = [*module.split("."), ""][1]
    return "cli" if part == "__main__" else part if part in LAYERS else "library"


def modules():
    for folder in ("restyle", *LINKED):
        for path in (ROOT / folder).rglob("*.py"):
            parts = path.relative_to(ROOT).with_suffix("").parts
            if folder != "restyle":
                yield ".".join(("restyle", *parts)), path
            elif parts[1] not in LINKED:
                yield ".".join(parts), path


def imports_of(module, path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = module.split(".")[: -node.level] if node.level else []
            yield from (".".join(filter(None, [*package, node.module, alias.name])) for alias in node.names)


@pytest.fixture(scope="module")
def imports():
    return [(module, imported) for module, path in modules() for imported in imports_of(module, path)]


def test_no_layer_imports_from_one_above(imports):
    ours = [(module, imported) for module, imported in imports if imported.split(".")[0] == "restyle"]
    assert {layer_of(module) for module, _ in ours} == set(LAYERS)
    assert [(a, b) for a, b in ours if LAYERS.index(layer_of(b)) > LAYERS.index(layer_of(a))] == []


def test_only_flows_know_prefect_and_dask(imports):
    orchestration = {"prefect", "prefect_dask", "dask", "distributed"}
    assert {layer_of(a) for a, b in imports if b.split(".")[0] in orchestration} == {"flows"}


def test_nothing_imports_pickle(imports):
    assert [a for a, b in imports if b.split(".")[0] in {"pickle", "cloudpickle", "dill", "joblib"}] == []


def test_help_lists_every_command_and_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "restyle", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    listed = {line.split()[0] for line in done.stdout.partition("Commands:\n")[2].splitlines()}
    assert listed == {
        *("init", "run", "transfer", "evaluate", "report"),
        *("ratings", "retrain", "releases", "serve", "doctor"),
    }
    loaded = {line.rpartition("|")[2].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"torch", "numpy", "pyarrow", "pydantic", "prefect", "dvc", "duckdb", "rich", "yaml"}
