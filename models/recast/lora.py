"""Training a pretrained network by a low-rank change to each layer (LoRA, Hu et al. 2022).

The layers themselves stay frozen, so they need no gradient and can run in the machine's fastest format. On a
CPU that is about twice as fast as training them, and a checkpoint is a fiftieth of the size.
"""

from typing import Any

import torch
from torch import Tensor, nn

from restyle.nn.quantization import Format, Int8Linear, linear_layers


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, forward_layer: nn.Module, backward_layer: nn.Module) -> Tensor:
        context.backward_layer = backward_layer
        return forward_layer(inputs).detach()

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return context.backward_layer(gradient), None, None


class FrozenLinear(nn.Module):
    """A linear layer that passes gradients on and takes none. Its inputs and outputs are float32."""

    def __init__(self, weight: Tensor, bias: Tensor | None, form: Format) -> None:
        super().__init__()
        if form == "int8":
            self.forward_layer = Int8Linear(weight, bias)
            self.backward_layer = Int8Linear(weight.T.contiguous())
        else:
            self.weight, self.bias = weight.detach().to(getattr(torch, form)), bias

    def forward(self, inputs: Tensor) -> Tensor:
        if hasattr(self, "forward_layer"):
            return _Product.apply(inputs, self.forward_layer, self.backward_layer)
        product = (inputs.to(self.weight.dtype) @ self.weight.T).float()
        return product if self.bias is None else product + self.bias


class LoRALinear(nn.Module):
    def __init__(self, layer: Any, rank: int, form: Format) -> None:
        super().__init__()
        self.frozen = FrozenLinear(layer.weight, layer.bias, form)
        self.weight, self.bias = layer.weight, layer.bias
        outputs, inputs = layer.weight.shape
        self.down = nn.Parameter(torch.randn(inputs, rank).to(layer.weight.device) / (3 * inputs) ** 0.5)
        self.up = nn.Parameter(layer.weight.new_zeros(rank, outputs))

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.reshape(-1, inputs.shape[-1])
        return self.frozen(rows).addmm_(rows @ self.down, self.up).view(*inputs.shape[:-1], -1)


def adapt(network: Any, rank: int, form: Format) -> nn.ParameterList:
    """Make its layers trainable, and give all that there is to train."""
    network.requires_grad_(False)
    for name in linear_layers(network):
        network.set_submodule(name, LoRALinear(network.get_submodule(name), rank, form))
    return nn.ParameterList(weight for weight in network.parameters() if weight.requires_grad)


@torch.no_grad()
def merge_into(plain: nn.Module, adapted: nn.Module) -> None:
    """Add what was learnt to a fresh copy of the pretrained network."""
    for name, layer in adapted.named_modules():
        if isinstance(layer, LoRALinear):
            plain.get_parameter(f"{name}.weight").add_((layer.down @ layer.up).T.cpu())
