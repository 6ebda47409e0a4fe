"""Int8 quantization, and the number format in which a pretrained transformer runs fastest here.

N: tokens, I: inputs, O: outputs.
"""

import warnings
from collections.abc import Callable
from functools import cache, partial
from timeit import repeat
from typing import Any, Literal

import torch
from torch import Tensor, nn

Format = Literal["int8", "bfloat16", "float32"]
Quantizer = Callable[[Tensor], tuple[Tensor, Tensor]]

_BLOCK = 32
_LEVELS = 127
_SIGN = torch.tensor(_LEVELS + 1, dtype=torch.uint8)  # turning this bit over adds it to an int8
_LEVELS_WITHOUT_VNNI = 63  # of a weight, since two products are then summed in 16 bits
_ROWS_TO_QUANTIZE = 64
_WEIGHTS_IN_A_PART = 600_000_000
_ROWS_TO_TIME = 64  # with many more, a new process spends most of the time on getting memory


def fastest_format(device: torch.device) -> Format:
    """Without the instructions for it, a narrow format is several times slower than float32."""
    if device.type == "cuda":
        return "bfloat16" if torch.cuda.is_bf16_supported(including_emulation=False) else "float32"
    if device.type != "cpu":
        return "float32"
    has_fbgemm = "fbgemm" in torch.backends.quantized.supported_engines
    if (_has_vnni() or (torch.cpu.get_capabilities().get("avx2") and has_fbgemm)) and _has_int8_operators():
        return "int8"
    return "bfloat16" if _onednn_uses("bf16") else "float32"


def has_bfloat16(device: torch.device) -> bool:
    return device.type == "cpu" and _onednn_uses("avx512_bf16")


def _has_vnni() -> bool:
    return _onednn_uses("avx512_vnni")


def _onednn_uses(instructions: str) -> bool:
    """torch reaches them only through oneDNN, which its build for the Mac lacks."""
    return torch.backends.mkldnn.is_available() and bool(torch.cpu.get_capabilities().get(instructions))


def _has_int8_operators() -> bool:
    """They are not public, and torch means to remove some. Its public ones are as deprecated, and slower."""
    try:
        Int8Linear(torch.ones(1, _BLOCK))(torch.ones(1, _BLOCK))
    except (AttributeError, RuntimeError, TypeError):
        return False
    return True


class Int8Linear(nn.Module):
    """A frozen layer with int8 weights and activations. Each token has a scale, so no other affects it.

    A few outliers among a layer's inputs are far larger than the rest, which would round to nothing.
    Both factors are rotated by a Hadamard matrix first, which spreads them out (Ashkboos et al. 2024).
    """

    def __init__(self, weight: Tensor, bias: Tensor | None = None, quantize: Quantizer | None = None) -> None:
        super().__init__()
        self._quantize = quantize or _quantize
        self._times_weight = (_by_onednn if _has_vnni() else _by_fbgemm)(weight.detach())
        self.bias = None if bias is None else bias.detach().float()

    def forward(self, inputs: Tensor) -> Tensor:
        integers, scale = self._quantize(inputs)
        product = self._times_weight(integers).mul_(scale)
        return (product if self.bias is None else product.add_(self.bias)).view(*inputs.shape[:-1], -1)


def _by_onednn(weight: Tensor) -> Callable[[Tensor], Tensor]:
    """The inputs must be unsigned: with signed ones it falls back on a loop that is far slower."""
    integers, scale = _quantize_weight(weight, _LEVELS)
    packed = (
        torch.ops.onednn.qlinear_prepack(integers, None),
        scale[:, 0],
        torch.zeros(len(integers), dtype=torch.long),
    )
    multiply = torch.ops.onednn.qlinear_pointwise.default
    plain: tuple[object, ...] = (None, 1.0, 0, torch.float32, "none", [], "")  # no bias or activation
    return lambda rows: multiply(rows.view(torch.uint8) ^ _SIGN, 1.0, _LEVELS + 1, *packed, *plain)


def _by_fbgemm(weight: Tensor) -> Callable[[Tensor], Tensor]:
    """Without VNNI, this is two to four times faster than float32."""
    integers, scale = _quantize_weight(weight, _LEVELS_WITHOUT_VNNI)
    with warnings.catch_warnings(action="ignore"):  # torch means to drop it, and has nothing as fast yet
        quantized = torch._make_per_channel_quantized_tensor(
            integers, scale[:, 0].double(), torch.zeros(len(integers), dtype=torch.long), 0
        )
    packed = torch.ops.quantized.linear_prepack(quantized, None)
    multiply = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32.default
    return lambda rows: multiply(rows.float(), 1.0, _LEVELS + 1, packed)


def _quantize_weight(weight: Tensor, levels: int) -> tuple[Tensor, Tensor]:
    """A few rows at a time, which stay in the CPU's cache."""
    parts = (_quantize(rows.float(), levels) for rows in weight.split(_ROWS_TO_QUANTIZE))
    blocks, scales = zip(*parts, strict=True)
    return torch.cat(blocks), torch.cat(scales)


def linear_layers(network: nn.Module) -> list[str]:
    return [name for name, module in network.named_modules() if isinstance(module, nn.Linear)]


def to_int8(network: nn.Module, reopened: Callable[[], nn.Module] | None = None) -> None:
    """One layer at a time, so that a large model is never in memory as float32.

    What was read of a mapped file stays in memory until all of it is let go. So the weights are read from a
    `reopened` copy of the network, if there is one, which is let go after each part.
    """
    quantize, read, source = _LastQuantized(), 0, network
    for name in linear_layers(network):
        if reopened and (source is network or read > _WEIGHTS_IN_A_PART):
            read, source = 0, reopened()
        layer: Any = source.get_submodule(name)
        read += layer.weight.numel()
        network.set_submodule(name, Int8Linear(layer.weight, layer.bias, quantize))
    tables = {name: module for name, module in network.named_modules() if type(module) is nn.Embedding}
    for name, table in tables.items():
        network.set_submodule(name, _Lookup(table.weight))
    network.float()


class _Lookup(nn.Module):
    """Embeddings that stay as they are stored, so that only the rows in use are read from a mapped file."""

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.weight = weight.detach()

    def forward(self, ids: Tensor) -> Tensor:
        return self.weight[ids].float()


class _LastQuantized:
    """Several layers in a row often read one tensor, as queries, keys and values do."""

    def __init__(self) -> None:
        self._last: tuple[Tensor, tuple[Tensor, Tensor]] | None = None

    def __call__(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        if self._last is None or self._last[0] is not rows:
            self._last = rows, _quantize(rows)
        return self._last[1]


def _quantize(rows: Tensor, levels: int = _LEVELS) -> tuple[Tensor, Tensor]:
    """The rows, rotated, as integers [N, I]; and the scales [N, 1] that bring them back."""
    size = rows.shape[-1]
    rows = (rows.clone() if size % _BLOCK else rows.reshape(-1, _BLOCK) @ _hadamard()).reshape(-1, size)
    scale = rows.abs().amax(1, keepdim=True).clamp_(min=1e-20).div_(levels)
    return rows.mul_(scale.reciprocal()).round_().to(torch.int8), scale


@cache
def _hadamard() -> Tensor:
    matrix = torch.ones(1, 1)
    while len(matrix) < _BLOCK:
        matrix = torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]), matrix)
    return matrix / _BLOCK**0.5


def seconds_for(parameters: float, tokens: float, device: torch.device) -> float:
    """About how long it takes to put so many tokens through a model of that size."""
    return 2 * parameters * tokens / _operations_a_second(device)


@cache
def _operations_a_second(device: torch.device) -> float:
    """In the fastest format, as measured now."""
    size, form = 1024, fastest_format(device)
    kind = torch.float32 if form == "int8" else getattr(torch, form)
    weight = torch.ones(size, size, dtype=kind, device=device)
    rows = weight[: _ROWS_TO_TIME if device.type == "cpu" else size]
    multiply = Int8Linear(weight) if form == "int8" else partial(nn.functional.linear, weight=weight)
    seconds = min(repeat(lambda: multiply(rows)[0, 0].item(), number=1, repeat=40))
    return 2 * len(rows) * size**2 / seconds
