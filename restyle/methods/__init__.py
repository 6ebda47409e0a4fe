"""Where each method meets files. Nothing lists them: a method is a folder here and one in `models/`."""

import importlib
from importlib.util import find_spec
from pathlib import Path
from typing import Any

METHODS = tuple(sorted(path.parent.name for path in Path(__file__).parent.glob("*/loading.py")))


def training_of(method: str) -> Any:
    """The module with the method's `train`, and its `index` if it has one. See docs/architecture.md."""
    return importlib.import_module(f"restyle.methods.{method}.core.training")


def loading_of(method: str) -> Any:
    """The module whose `load(folder, decoding, device)` gives the method's `Rewriter`."""
    return importlib.import_module(f"restyle.methods.{method}.loading")


def exporting_of(method: str) -> Any:
    """The module whose `redact(folder, is_shareable)` readies the method's files for sharing, or None."""
    name = f"restyle.methods.{method}.exporting"
    return importlib.import_module(name) if find_spec(name) else None


def config_class(method: str) -> Any:
    """The method's training settings, and what it `needs`. Imports no torch."""
    return importlib.import_module(f"restyle.models.{method}.core.config").Config


def decoding_class(method: str) -> Any:
    return importlib.import_module(f"restyle.models.{method}.settings").Decoding
