"""Gather what a method needs, so that its stages depend on that and on nothing else."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from restyle.methods import config_class
from restyle.storage.disk import atomic, sha256, write_json
from restyle.workspace import layout
from restyle.workspace.params import Params


def run(params: Params, method: str) -> None:
    config, (members, folders) = config_class(method), params.made_from(method)
    with atomic(layout.NEEDS / method) as folder:
        # The hashes pass a change on to its training. Also, a DVC remote keeps no empty folder.
        hashes = _code_hashes(config.code) + _hashes(map(Path, folders), "*")
        write_json(folder / "needs.json", [*config.needs, *hashes])
        if members:
            write_json(folder / layout.MEMBERS, {name: _member(params, name) for name in members})
        for path in (path for need in config.needs for path in layout.files_of_need(need)):
            if path.is_dir():
                shutil.copytree(path, folder / path.name, copy_function=shutil.copyfile)
            else:
                shutil.copyfile(path, folder / path.name)


def _member(params: Params, name: str) -> dict[str, object]:
    method = params.method_of(name)
    hashes = _hashes([layout.WEIGHTS / name], "*") + _code_hashes([f"methods/{method}", f"models/{method}"])
    return {"method": method, "decoding": params.decoding_of(name).model_dump(mode="json"), "hashes": hashes}


def _code_hashes(names: Iterable[str]) -> list[str]:
    return _hashes((layout.PACKAGE / name for name in names), "*.py")


def _hashes(paths: Iterable[Path], pattern: str) -> list[str]:
    files = (file for path in paths for file in (sorted(path.rglob(pattern)) if path.is_dir() else [path]))
    return [sha256(file) for file in files if file.is_file()]
