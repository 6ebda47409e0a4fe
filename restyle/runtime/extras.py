"""What to tell someone who asks for the pipeline and installed restyle without its `train` extra."""

import sys
from collections.abc import Sequence
from importlib.util import find_spec

from restyle.errors import RestyleError

# As they are imported. `restyle transfer --workers` needs only the first list.
DASK_MODULES = ("dask", "distributed", "prefect", "prefect_dask")
TRAIN_MODULES = (*DASK_MODULES, "duckdb", "dvc", "httpx", "kenlm", "matplotlib", "networkx")


def lacking_for_training(modules: Sequence[str] = TRAIN_MODULES) -> str | None:
    """What is lacking and how to get it, if anything is. Nothing is imported."""
    absent = [module for module in modules if find_spec(module) is None]
    if "kenlm" in absent and sys.version_info >= (3, 13):
        return "the `train` extra on Python 3.11 or 3.12, as KenLM builds on no later one"
    return 'the `train` extra: in a clone of restyle, run `pip install ".[train]"`' if absent else None


def require_training(purpose: str, modules: Sequence[str] = TRAIN_MODULES) -> None:
    if lacking := lacking_for_training(modules):
        raise RestyleError(f"{purpose} needs {lacking}")
