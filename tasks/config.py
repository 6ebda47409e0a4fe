"""Resolve the settings, and hash each stage's code. Every later stage reads this file and names its keys."""

import yaml

from restyle.artifacts import layout
from restyle.artifacts.disk import write_text
from restyle.config.params import Params
from restyle.workspace.resolving import resolved


def run(params: Params) -> None:
    text = yaml.safe_dump(resolved(params), sort_keys=False, allow_unicode=True)
    write_text(layout.RESOLVED, f"# Written from {layout.PARAMS}, where your settings belong.\n{text}")
