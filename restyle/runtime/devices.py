"""Choosing the device that torch runs on."""

import os
import warnings

import torch

from restyle.errors import RestyleError

_LEAST_GIGABYTES = 3.5  # of a GPU that `auto` takes: what recast needs to train


def choose_device(name: str) -> torch.device:
    """The device for a `device` setting; `auto` is CUDA if `why_not_cuda` has nothing against it."""
    if name == "auto":
        return torch.device("cpu" if why_not_cuda() else "cuda")
    if not is_usable(name):
        raise RestyleError(f"device {name!r} is not available on this machine; use auto or cpu")
    return torch.device(name)


def why_not_cuda() -> str:
    """Why `auto` is the CPU here, or nothing if it is CUDA."""
    if not torch.cuda.is_available():
        return "it sees no GPU" if torch.version.cuda else "this build has no CUDA"
    if not is_usable("cuda"):
        return "this build cannot run on the GPU, which may be too old for it, or is taken"
    if not has_memory(torch.device("cuda"), _LEAST_GIGABYTES):
        return f"the GPU has under {_LEAST_GIGABYTES} GB of memory"
    return ""


def is_usable(name: str) -> bool:
    """It runs a kernel, since torch lists a GPU that its build has none for, and even allocates on it."""
    try:
        with warnings.catch_warnings(action="ignore"):  # a page of advice about such a GPU
            torch.ones(1, device=name).add_(1).item()
    except (RuntimeError, AssertionError):
        return False
    return True


def has_memory(device: torch.device, gigabytes: float) -> bool:
    """False for a GPU with less in all. What is free would give another answer from run to run."""
    return device.type != "cuda" or torch.cuda.get_device_properties(device).total_memory >= gigabytes * 1e9


def repeatable(device: torch.device) -> torch.device:
    """The device, with torch's switches set so that a seed gives one result on it.

    They hold for the whole process, so a stage sets them and the library does not.
    """
    if device.type == "cuda":
        os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")  # read at the first matrix product
        torch.backends.cudnn.benchmark = False
        torch.use_deterministic_algorithms(True, warn_only=True)  # a few operations have no such form
    return device
