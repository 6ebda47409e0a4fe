"""Tensors on disk, as safetensors: nothing here is ever pickled."""

from collections.abc import Mapping
from pathlib import Path

import safetensors.torch
from torch import Tensor

from restyle.artifacts.disk import atomic


def write_tensors(path: Path, tensors: Mapping[str, Tensor]) -> None:
    # Copies, as safetensors refuses tensors that share memory. We write, so a full disk is an OSError.
    copies = {name: tensor.detach().cpu().contiguous().clone() for name, tensor in tensors.items()}
    with atomic(path) as draft:
        draft.write_bytes(safetensors.torch.save(copies))


def read_tensors(path: Path) -> dict[str, Tensor]:
    return safetensors.torch.load(path.read_bytes())
