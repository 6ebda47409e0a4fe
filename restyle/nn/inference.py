"""Running a frozen transformer faster. It stays in float32, so its outputs change only by rounding."""

from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor, nn

Linear = Callable[[Tensor], Tensor]


def optimise_for_inference(network: nn.Module) -> None:
    """No weight is copied, so it takes no more memory. It can no longer be trained or moved."""
    from transformers.activations import NewGELUActivation
    from transformers.models.gpt2.modeling_gpt2 import GPT2MLP
    from transformers.pytorch_utils import Conv1D

    for module in network.modules():
        if type(module) is nn.Linear:
            module.forward = frozen_linear(module.weight, module.bias)  # type: ignore[assignment]
        elif type(module) is Conv1D:  # GPT-2's linear layer, whose weights are transposed
            module.forward = frozen_linear(module.weight.T, module.bias)
    for module in list(network.modules()):
        if isinstance(module, GPT2MLP) and isinstance(module.act, NewGELUActivation):  # eight passes
            module.c_fc.forward = frozen_linear(module.c_fc.weight.T, module.c_fc.bias, gelu=True)
            module.act = nn.Identity()


def frozen_linear(weight: Tensor, bias: Tensor | None, *, gelu: bool = False) -> Linear:
    """torch multiplies float32 with MKL, which on AMD's CPUs can have under half the speed of oneDNN.

    With `gelu`, GELU's tanh approximation follows.
    """
    if weight.is_cpu and _has_onednn_linear():
        return _by_onednn(weight, bias, gelu)
    activation = nn.GELU("tanh") if gelu else nn.Identity()
    return lambda inputs: activation(nn.functional.linear(inputs, weight, bias))


def _by_onednn(weight: Tensor, bias: Tensor | None, gelu: bool) -> Linear:
    multiply = torch.ops.mkldnn._linear_pointwise.default
    activation: tuple[object, ...] = ("gelu", [], "tanh") if gelu else ("none", [], "")
    return lambda inputs: multiply(inputs, weight, bias, *activation)


@cache
def _has_onednn_linear() -> bool:
    """On x86 only. The operator is not public, so a later torch may lack it."""
    if not (torch.backends.mkldnn.is_available() and torch.cpu.get_capabilities().get("avx2")):
        return False
    try:
        _by_onednn(torch.ones(1, 1), None, True)(torch.ones(1, 1))
    except (AttributeError, RuntimeError, TypeError):
        return False
    return True
