"""Attention for texts that are packed into one row, with no padding, after a prompt that they share.

H: heads of keys, G: heads of queries to each, N: a pass's tokens, T: a block's, P: the prompt's,
K: a block's keys, D: a head's size.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, repeat
from typing import Any

import torch
from torch import Tensor

ATTENTION = "restyle_packed"  # the name under which transformers knows `attend`

# The types of model in which only `attend` lets one token see another. Each is tested against `generate`.
COVERED = frozenset(
    """
    cohere cohere2 gemma gemma3 gemma3_text glm4 gpt2 gpt_neox granite granitemoe granitemoehybrid llama
    ministral mistral mixtral olmo olmo2 olmo3 opt phi phi3 qwen2 qwen3 qwen3_moe smollm3
    """.split()  # noqa: SIM905
)
_FIXED_ROPES = {"default", "linear", "llama3", "yarn"}  # others change with the longest row of a batch
_AMPLE_TOKENS = 4096  # our prompts seldom reach 600


def is_covered(config: Any) -> bool:
    """Whether `attend` gives this model's own tokens, up to `most_tokens`."""
    text = config.get_text_config()
    rope = getattr(text, "rope_parameters", None) or {"rope_type": "default"}
    ropes = [rope] if "rope_type" in rope else rope.values()  # one for each type of layer
    layers = getattr(text, "layer_types", None) or ()
    unsupported = ("attn_logit_softcapping", "use_bidirectional_attention", "quantization_config")
    return (
        config.model_type in COVERED
        and all(kind.endswith("attention") and "linear" not in kind for kind in layers)  # none is recurrent
        and (all(rope["rope_type"] in _FIXED_ROPES for rope in ropes) or _fixed_until(rope) >= _AMPLE_TOKENS)
        and not any(getattr(part, name, None) for part in (config, text) for name in unsupported)
    )


def most_tokens(config: Any) -> int:
    """Of a prompt, a start and its completion. A table of positions ends, where rotary ones go on."""
    text = config.get_text_config()
    if rope := getattr(text, "rope_parameters", None):
        return _fixed_until(rope) if _fixed_until(rope) and is_covered(config) else sys.maxsize
    positions = getattr(text, "max_position_embeddings", None) or 0
    return positions if positions > 0 else sys.maxsize


def _fixed_until(rope: dict[str, Any]) -> int:
    """The length at which LongRoPE, as in Phi-4-mini, changes its frequencies. 0 for any other."""
    return rope["original_max_position_embeddings"] if rope.get("rope_type") == "longrope" else 0


def attention_option(config: Any) -> dict[str, Any]:
    """For `from_pretrained`, so that a covered model uses `attend`."""
    from transformers import AttentionInterface

    AttentionInterface.register(ATTENTION, attend)
    return {"attn_implementation": ATTENTION} if is_covered(config) else {}


@dataclass
class Block:
    """Queries that are computed together. A block of one text gives the same digits in any batch."""

    queries: slice
    keys: slice
    visible: Tensor  # [T, K]; True where a query may see a key
    positions: tuple[Tensor, Tensor]  # of the queries [T] and of the keys [K]
    _biases: dict[int | None, tuple[Tensor, Tensor | None]] = field(default_factory=dict)

    @classmethod
    def of_a_text(cls, start: int, length: int, position: int, device: torch.device) -> "Block":
        """All of whose tokens are in this pass, from `start`. The first of them has that `position`."""
        span, positions = slice(start, start + length), torch.arange(length, device=device) + position
        return cls(span, span, positions[:, None] >= positions, (positions, positions))

    @classmethod
    def of_a_tree(cls, start: int, lengths: Sequence[int], position: int, device: torch.device) -> "Block":
        """A beginning, and then endings that each see only that and themselves."""
        parts = torch.repeat_interleave(torch.tensor(lengths)).to(device)
        places = [torch.arange(length) + lengths[0] * bool(part) for part, length in enumerate(lengths)]
        span, positions = slice(start, start + len(parts)), torch.cat(places).to(device) + position
        visible = (positions[:, None] >= positions) & ((parts[:, None] == parts) | (parts == 0))
        return cls(span, span, visible, (positions, positions))

    def biases(
        self, window: int | None, prompt: int, groups: int, like: Tensor
    ) -> tuple[Tensor, Tensor | None]:
        """What is added to the scores of its keys [T * G, K] and, with a sliding window, of the prompt's."""

        def bias(visible: Tensor) -> Tensor:
            return (
                like.new_zeros(visible.shape).masked_fill_(~visible, -torch.inf).repeat_interleave(groups, 0)
            )

        if window not in self._biases:
            here, there = self.positions
            if window:
                near = (here[:, None] - at < window for at in (there, torch.arange(prompt).to(there)))
                self._biases[window] = bias(self.visible & next(near)), bias(next(near))
            else:
                self._biases[window] = bias(self.visible), None
        return self._biases[window]


@dataclass
class Packing:
    """One pass. With no `prompt`, its first block is the prompt."""

    blocks: Sequence[Block]
    prompt: dict[int, Tensor] = field(default_factory=dict)  # each layer's keys and values [2, H, P, D]
    states: dict[int, Tensor] = field(default_factory=dict)  # the same of the texts, [2, H, cells, D]
    cells: tuple[Tensor, int] | None = None  # if those are cached: where this pass's go [N], and of how many
    spans_texts: bool = False  # a block does, and so reads cells that have not been written

    @classmethod
    def of_texts(cls, prompt: int, lengths: Sequence[int], device: torch.device) -> "Packing":
        """A prompt, and then whole texts of those lengths, as in training."""
        texts = zip(accumulate(lengths, initial=prompt), lengths, repeat(prompt), strict=False)
        return cls([Block.of_a_text(*text, device) for text in [(0, prompt, 0), *texts]])

    @property
    def positions(self) -> Tensor:
        return torch.cat([block.positions[0] for block in self.blocks])[None]


def attend(
    module: Any,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    _: Any,
    *,
    scaling: float,
    packing: Packing,
    sliding_window: int | None = None,
    **__: Any,
) -> tuple[Tensor, None]:
    """Each text attends to the prompt and to itself, with one softmax across both."""
    (_, heads, count, size), layer = key.shape, module.layer_idx
    groups, states = query.shape[1] // heads, torch.cat([key, value])
    queries = (query * scaling).view(heads, groups, count, size).transpose(1, 2).reshape(heads, -1, size)
    if packing.cells:
        if layer not in packing.states:
            allocate = key.new_zeros if packing.spans_texts else key.new_empty
            packing.states[layer] = allocate(2, heads, packing.cells[1], size)
        packing.states[layer].index_copy_(2, packing.cells[0], states)
    else:
        packing.states[layer] = states
    keys, values = packing.states[layer]
    prompt_keys, prompt_values = packing.prompt.get(layer, states[:, :, packing.blocks[0].queries])
    keys, prompt_keys, length, narrow = keys.mT, prompt_keys.mT, prompt_keys.shape[1], prompt_keys.dtype

    mixed: list[Tensor] = []
    own_queries = queries.split([groups * len(block.visible) for block in packing.blocks], 1)
    for block, own in zip(packing.blocks, own_queries, strict=True):
        bias, prompt_bias = block.biases(sliding_window, length, groups, own)
        scores = torch.baddbmm(bias, own, keys[:, :, block.keys])
        if not (mixed or packing.prompt):
            mixed.append(torch.bmm(scores.softmax(2), values[:, block.keys]))
            continue
        on_prompt = torch.bmm(own.to(narrow), prompt_keys)
        scores = torch.cat([on_prompt if prompt_bias is None else on_prompt + prompt_bias, scores], 2)
        on_prompt, on_text = scores.softmax(2).split_with_sizes([length, scores.shape[2] - length], 2)
        from_prompt = torch.bmm(on_prompt.to(narrow), prompt_values).to(own.dtype)
        mixed.append(torch.baddbmm(from_prompt, on_text, values[:, block.keys]))
    packed = torch.cat(mixed, 1).view(heads, count, groups, size)
    return packed.transpose(0, 1).reshape(1, count, heads * groups, size), None
