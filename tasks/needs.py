"""Gather what a method needs, so that its stages depend on that and on nothing else."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from restyle.artifacts import layout
from restyle.artifacts.disk import atomic, sha256, write_json
from restyle.artifacts.schemas.pairs import read_users_pairs, write_pairs
from restyle.config.params import Params
from restyle.method import method_named


def run(params: Params, method: str) -> None:
    needs, (members, folders) = method_named(method).needs, params.made_from(method)
    with atomic(layout.NEEDS / method) as folder:
        # The hashes pass a change on to its training. Also, a DVC remote keeps no empty folder.
        write_json(folder / "needs.json", [*needs, *_hashes(map(Path, folders))])
        if members:
            write_json(folder / layout.MEMBERS, {name: _member(params, name) for name in members})
        for path in (path for need in needs for path in layout.files_of_need(need)):
            if path == layout.GIVEN_PAIRS:
                write_pairs(folder / path.name, read_users_pairs())
            elif path.is_dir():
                shutil.copytree(path, folder / path.name, copy_function=shutil.copyfile)
            else:
                shutil.copyfile(path, folder / path.name)


def _member(params: Params, name: str) -> dict[str, object]:
    decoding = params.decoding_of(name).model_dump(mode="json")
    return {
        "method": params.method_of(name),
        "decoding": decoding,
        "hashes": _hashes([layout.WEIGHTS / name]),
    }


def _hashes(folders: Iterable[Path]) -> list[str]:
    return [sha256(file) for folder in folders for file in sorted(folder.rglob("*")) if file.is_file()]
