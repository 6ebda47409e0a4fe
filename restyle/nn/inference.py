"""Running a frozen transformer faster. In float32, its outputs change only by rounding."""

from collections.abc import Callable
from functools import cache, partial

import torch
from torch import Tensor, nn

from restyle.nn.quantization import has_bfloat16

Linear = Callable[[Tensor], Tensor]


def optimise_for_inference(network: nn.Module, *, bfloat16: bool = False) -> None:
    """It can no longer be trained or moved. `bfloat16` is as for `frozen_linear`."""
    from transformers.activations import NewGELUActivation
    from transformers.models.gpt2.modeling_gpt2 import GPT2MLP
    from transformers.pytorch_utils import Conv1D

    frozen = partial(frozen_linear, bfloat16=bfloat16)
    for module in network.modules():
        if type(module) is nn.Linear:
            module.forward = frozen(module.weight, module.bias)  # type: ignore[assignment]
        elif type(module) is Conv1D:  # GPT-2's linear layer, whose weights are transposed
            module.forward = frozen(module.weight.T, module.bias)  # type: ignore[method-assign]
    # transformers computes GPT-2's GELU in eight passes over the tensor.
    for module in list(network.modules()):
        if isinstance(module, GPT2MLP) and isinstance(module.act, NewGELUActivation):
            module.c_fc.forward = frozen(module.c_fc.weight.T, module.c_fc.bias, gelu=True)
            module.act = nn.Identity()


def frozen_linear(
    weight: Tensor, bias: Tensor | None, *, gelu: bool = False, bfloat16: bool = False
) -> Linear:
    """torch multiplies float32 with MKL, which on AMD's CPUs can have under half the speed of oneDNN.

    With `gelu`, GELU's tanh approximation follows. `bfloat16` lets a CPU that has it multiply in that format.
    """
    if weight.is_cpu and _has_onednn_linear():
        if bfloat16 and has_bfloat16(weight.device):
            multiply = _by_onednn(weight.detach().bfloat16(), bias, gelu)
            return lambda inputs: multiply(inputs.bfloat16()).float()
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
