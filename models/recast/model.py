"""The student: a causal language model of transformers, whose output layer is kept apart to be trimmed."""

from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor

from restyle.errors import RestyleError
from restyle.nn.causal.attention import attention_option, is_covered
from restyle.nn.causal.shortlist import take_output_layer
from restyle.runtime.hub import from_pretrained

MOST_TOKENS = 400  # of a text
_UNFIT = ("gpt2", "phi")  # the one has no linear layers for LoRA, and the other's output layer has a bias


class Student(NamedTuple):
    network: Any  # its logits are its last states
    output_layer: Tensor

    @classmethod
    def of(cls, network: Any, device: torch.device) -> "Student":
        return cls(network.eval().to(device).requires_grad_(False), take_output_layer(network))


def load_network(name: str | Path, dtype: str = "float32") -> Any:
    from transformers import AutoConfig, AutoModelForCausalLM

    config = from_pretrained(AutoConfig, str(name))
    if not is_covered(config) or config.model_type in _UNFIT:
        raise RestyleError(
            f"recast cannot use {name} as its base, which is of the type {config.model_type}: it takes a "
            "causal language model such as Granite, Llama, Qwen or Gemma 3 (docs/recast.md)"
        )
    return from_pretrained(AutoModelForCausalLM, str(name), dtype=dtype, **attention_option(config))


def load_tokenizer(name: str | Path) -> Any:
    from transformers import AutoTokenizer

    tokenizer = from_pretrained(AutoTokenizer, str(name))
    if tokenizer.eos_token_id is None:
        raise RestyleError(f"recast cannot use {name} as its base: it has no token that ends a text")
    return tokenizer
