"""Where each method meets files. Nothing lists them: a method is a folder here and one in `models/`."""

import importlib
from pathlib import Path
from typing import Any

METHODS = tuple(sorted(path.parent.name for path in Path(__file__).parent.glob("*/loading.py")))


def training_of(method: str) -> Any:
    """The module with the method's `train`, and its `index` if it has one. See docs/architecture.md."""
    return importlib.import_module(f"restyle.methods.{method}.core.training")


def loading_of(method: str) -> Any:
    """The module whose `load(folder, decoding, device)` gives the method's `Rewriter`."""
    return importlib.import_module(f"restyle.methods.{method}.loading")


def config_class(method: str) -> Any:
    """The method's training settings, and what it `needs`. Imports no torch."""
    return importlib.import_module(f"restyle.models.{method}.core.config").Config


def decoding_class(method: str) -> Any:
    return importlib.import_module(f"restyle.models.{method}.settings").Decoding
