"""Where the commands that need no workspace run, when they are given in one."""

from contextlib import suppress

from restyle.artifacts import layout
from restyle.errors import RestyleError


def workspace_device() -> str:
    """The `device` in this folder's settings, or `auto` if it has none that can be read."""
    if layout.PARAMS.is_file():
        from restyle.config.params import load_params

        with suppress(RestyleError, OSError):
            return load_params().device
    return "auto"
