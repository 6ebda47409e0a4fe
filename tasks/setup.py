"""Restore the links that git does not carry, for plain `dvc` in a clone, a copy or an experiment."""

from pathlib import Path

from restyle.config.params import Params
from restyle.distillation.cache_stamp import renew_cache_stamp
from restyle.errors import warn
from restyle.workspace.links import missing_data, restore_links
from restyle.workspace.plugins import link_plugins


def run(params: Params) -> None:
    restore_links(Path.cwd(), params.data.style_path)
    link_plugins(Path.cwd(), params)
    renew_cache_stamp(Path.cwd())
    if fault := missing_data(Path.cwd()):
        warn(f"{fault}. Until then, only `dvc repro --allow-missing` can run.")
