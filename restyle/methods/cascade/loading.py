"""A cascade, from its members' weights."""

from pathlib import Path

import torch

from restyle.errors import RestyleError
from restyle.methods import METHODS, decoding_class, loading_of
from restyle.models.cascade.settings import Decoding
from restyle.rewriting.passing import Cascade
from restyle.storage.disk import read_json
from restyle.workspace import layout

DEVICE = "auto"
HAS_STRENGTH = False  # its members may, but a sweep would ask the teacher five times over


def load(folder: Path, decoding: Decoding, device: torch.device) -> Cascade:
    members = {}
    for name, member in read_json(folder / layout.MEMBERS).items():
        if (method := member["method"]) not in METHODS:
            raise RestyleError(
                f"the model {folder.parent} has the method {method}, which needs a newer restyle"
            )
        members[name] = loading_of(method).load(
            folder / name, decoding_class(method)(**member["decoding"]), device
        )
    return Cascade(members, decoding.pass_below)
