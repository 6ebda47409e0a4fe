"""Restore the links that git does not carry, for plain `dvc` in a clone, a copy or an experiment."""

from pathlib import Path

from restyle.config.params import Params
from restyle.distillation.cache_stamp import renew_cache_stamp
from restyle.workspace.links import restore_links


def run(params: Params) -> None:
    restore_links(Path.cwd())
    renew_cache_stamp(Path.cwd())
