"""Rewrite text in another style.

>>> model = restyle.load("data/models/graft")
>>> model.transfer("The soup was cold.", to="positive").text
"""

import importlib
from typing import TYPE_CHECKING

from restyle.runtime.privacy import disable_telemetry
from restyle.runtime.threads import wait_briefly

disable_telemetry()
wait_briefly()

__all__ = ["Edit", "Model", "RestyleError", "Rewrite", "load"]

if TYPE_CHECKING:
    from restyle.api import Model, load
    from restyle.errors import RestyleError
    from restyle.results import Edit, Rewrite
else:
    # Each name is imported when first used, so that the command line starts without torch.
    _HOMES = {
        "Edit": "results",
        "Model": "api",
        "RestyleError": "errors",
        "Rewrite": "results",
        "load": "api",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'restyle' has no attribute {name!r}")
        return getattr(importlib.import_module(f"restyle.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
