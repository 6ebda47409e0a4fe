"""A cascade, from its members' weights."""

from pathlib import Path

import torch

from restyle.artifacts import layout
from restyle.artifacts.disk import read_json
from restyle.method import method_named
from restyle.models.cascade.method import Decoding
from restyle.rewriting.cascade import Cascade
from restyle.rewriting.folder import check_method


def load(folder: Path, decoding: Decoding, device: torch.device) -> Cascade:
    members = {}
    for name, member in read_json(folder / layout.MEMBERS).items():
        check_method(folder.parent, member["method"])
        method = method_named(member["method"])
        members[name] = method.load(folder / name, method.decoding(**member["decoding"]), device)
    return Cascade(members, decoding.pass_below)
