"""Gather what a method needs, so that its stages depend on that and on nothing else."""

import shutil

from restyle.methods import config_class
from restyle.storage.disk import atomic, sha256, write_json
from restyle.workspace import layout
from restyle.workspace.params import Params


def run(params: Params, method: str) -> None:
    config = config_class(method)
    code = [layout.PACKAGE / name for name in config.code]
    sources = [file for path in code for file in (sorted(path.rglob("*.py")) if path.is_dir() else [path])]
    with atomic(layout.NEEDS / method) as folder:
        # The hashes pass a change of that code on to its training. Also, a DVC remote keeps no empty folder.
        write_json(folder / "needs.json", [*config.needs, *map(sha256, sources)])
        for path in (path for need in config.needs for path in layout.files_of_need(need)):
            if path.is_dir():
                shutil.copytree(path, folder / path.name, copy_function=shutil.copyfile)
            else:
                shutil.copyfile(path, folder / path.name)
