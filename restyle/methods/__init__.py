"""Where each method meets files. A method is a folder in `models/`, a module here and a name in METHODS."""

from __future__ import annotations

import importlib
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, cast

if TYPE_CHECKING:
    import torch

    from restyle.models.common.corpus import Corpus
    from restyle.models.common.loop import Run
    from restyle.models.common.pretraining import Pretrained
    from restyle.models.rewriter import Rewriter
    from restyle.models.settings import Settings

METHODS = ("pto", "tsst", "graft")


class Method(Protocol):
    """A module of this package. Its `config` and `decoding` are the classes that `settings_of` gives."""

    def index(self, config: Any, corpus: Corpus, pretrained: Pretrained, run: Run, folder: Path) -> None:
        """Write into `folder` what the method looks things up in while it trains."""

    def train(
        self, config: Any, corpus: Corpus, pretrained: Pretrained, index: Path, run: Run, folder: Path
    ) -> None:
        """Write into `folder` all that `load` needs, as safetensors, JSON and Parquet files."""

    def load(self, folder: Path, decoding: Any, device: torch.device) -> Rewriter: ...


def method_named(name: str) -> Method:
    return cast(Method, importlib.import_module(f"restyle.methods.{name}"))


def settings_of(name: str) -> tuple[type[Settings], type[Settings]]:
    """A method's training and decoding settings. Imports no torch."""
    package = f"restyle.models.{name}"
    return (
        importlib.import_module(f"{package}.core.config").Config,
        importlib.import_module(f"{package}.settings").Decoding,
    )
