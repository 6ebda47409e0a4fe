"""Gather the shared networks that a method needs, so that its stages depend on those and on no others."""

import shutil

from restyle.methods import config_class
from restyle.storage.disk import atomic, write_json
from restyle.workspace import layout
from restyle.workspace.params import Params


def run(params: Params, method: str) -> None:
    needs = config_class(method).needs
    with atomic(layout.NEEDS / method) as folder:
        write_json(folder / "needs.json", needs)  # a DVC remote does not keep an empty folder
        for name in needs:
            shutil.copyfile(layout.PRETRAINED / f"{name}.safetensors", folder / f"{name}.safetensors")
