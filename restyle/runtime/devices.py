import os

import torch

from restyle.errors import RestyleError


def choose_device(name: str) -> torch.device:
    """The device for a `device` setting; `auto` is CUDA when there is one."""
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        device = torch.device(name)
        torch.empty(0, device=device)
    except (RuntimeError, AssertionError) as error:
        raise RestyleError(f"device {name!r} is not available on this machine; use auto or cpu") from error
    return device


def repeatable(device: torch.device) -> torch.device:
    """The device, with torch's switches set so that a seed gives one result on it.

    They hold for the whole process, so a stage sets them and the library does not.
    """
    if device.type == "cuda":
        os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")  # read at the first matrix product
        torch.backends.cudnn.benchmark = False
        torch.use_deterministic_algorithms(True, warn_only=True)  # a few operations have no such form
    return device
