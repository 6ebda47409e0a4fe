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
