"""Restore the links that git does not carry, for plain `dvc` in a clone, a copy or an experiment."""

from pathlib import Path

from restyle.workspace.links import restore_links
from restyle.workspace.params import Params


def run(params: Params) -> None:
    restore_links(Path.cwd())
