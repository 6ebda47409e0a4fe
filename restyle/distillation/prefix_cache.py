"""Greedy completion of many short texts after one long prompt, whose keys and values are kept only once.

B: rows, H: heads of keys, G: heads of queries to each, T: new tokens,
P: the prompt's, K: a row's, D: a head's size.
"""

import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

ATTENTION = "restyle_shared_prompt"  # the name under which transformers must know `attend`

_TOKENS_IN_A_PASS = 256  # with more, each tensor is memory that the system must find afresh

# The types of model in which only `attend` lets one token see another. Each is tested against `generate`.
COVERED = frozenset(
    """
    cohere cohere2 gemma gemma3 gemma3_text glm4 gpt2 gpt_neox granite granitemoe llama ministral mistral
    mixtral olmo olmo2 olmo3 opt phi phi3 qwen2 qwen3 qwen3_moe smollm3
    """.split()  # noqa: SIM905
)
_FIXED_ROPES = {"default", "linear", "llama3", "yarn"}  # others change with the longest row of a batch
_AMPLE_TOKENS = 4096  # our prompts seldom reach 600


def is_covered(config: Any) -> bool:
    """Whether `PrefixCachedDecoder` gives this model's own tokens, up to `most_tokens`."""
    text = config.get_text_config()
    rope = getattr(text, "rope_parameters", None) or {"rope_type": "default"}
    ropes = [rope] if "rope_type" in rope else rope.values()  # one for each type of layer
    unsupported = ("attn_logit_softcapping", "use_bidirectional_attention", "quantization_config")
    return (
        config.model_type in COVERED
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


class Completion(NamedTuple):
    tokens: list[int]  # with the stop, which may be `.` and a line break in one
    ended: bool  # by itself, and was not cut off
    log_probability: float


class KVCache:
    """Each layer's keys and values: the prompt's [2, H, P, D], and the rows' own [2, B, H, K, D]."""

    def __init__(self, prompt: dict[int, Tensor], visible: Tensor) -> None:
        self.prompt, self.visible = prompt, visible  # [B, K]; False at padding
        self.own: dict[int, Tensor] = {}
        self.rows, self.start = slice(None), 0  # where the tokens of this pass go

    def keep(self, rows: Tensor) -> None:
        self.visible = self.visible[rows]
        for layer, own in self.own.items():
            self.own[layer] = own[:, rows]


def attend(
    module: Any,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    _: Any,
    *,
    scaling: float,
    memory: KVCache,
    sliding_window: int | None = None,
    **__: Any,
) -> tuple[Tensor, None]:
    (rows, heads, new, size), layer = key.shape, module.layer_idx
    if layer not in memory.own:
        memory.own[layer] = key.new_zeros(2, len(memory.visible), heads, memory.visible.shape[1], size)
    end = memory.start + new
    keys, values = memory.own[layer][:, memory.rows, :, :end]
    keys[:, :, -new:], values[:, :, -new:] = key, value
    prompt_keys, prompt_values = memory.prompt.get(layer, key.new_zeros(2, heads, 0, size))

    places = torch.arange(end, device=key.device)
    groups = query.shape[1] // heads
    asking, visible = places[-new:].repeat(groups)[:, None], memory.visible[memory.rows, None, None]
    allowed = visible[..., :end] & (places <= asking)
    query = (query * scaling).reshape(rows, heads, groups * new, size)
    scores = (
        torch.einsum("bhtd,hpd->bhtp", query.to(prompt_keys.dtype), prompt_keys),
        (query @ keys.mT).masked_fill_(~allowed, -torch.inf),
    )
    if sliding_window:
        # The prompt ends where a row's padding does.
        before = torch.arange(-prompt_keys.shape[1], 0, device=key.device) + (~visible).sum(3, keepdim=True)
        for part, seen in zip(scores, (before, places), strict=True):
            part.masked_fill_(asking - seen >= sliding_window, -torch.inf)
    on_prompt, on_own = torch.cat(scores, 3).softmax(3).split([prompt_keys.shape[1], end], 3)
    mixed = torch.einsum("bhtp,hpd->bhtd", on_prompt.to(prompt_values.dtype), prompt_values) + on_own @ values
    return mixed.reshape(rows, heads * groups, new, size).transpose(1, 2).contiguous(), None


class PrefixCachedDecoder:
    """`model` is one of transformers that `is_covered`, loaded with the attention named `ATTENTION`."""

    def __init__(
        self,
        model: Any,
        prompt: Sequence[int],
        stops: Sequence[int],
        device: torch.device,
        *,
        bf16_cache: bool = False,
    ) -> None:
        """If `halved`, the prompt is kept in bfloat16. Reading it is otherwise a third of the work."""
        self._model, self._length, self._device = model, len(prompt), device
        self._stops = torch.tensor(stops, device=device)
        memory = KVCache({}, torch.ones(1, len(prompt), dtype=torch.bool, device=device))
        self._read(
            torch.tensor([prompt], device=device), torch.arange(len(prompt), device=device)[None], memory
        )
        self._prompt = {
            layer: own[:, 0].bfloat16() if bf16_cache else own[:, 0] for layer, own in memory.own.items()
        }

    def complete(self, starts: Sequence[Sequence[int]], limits: Sequence[int]) -> list[Completion]:
        """What follows the prompt and each start, up to a stop or its limit. Best with like lengths."""
        width, device = max(map(len, starts)), self._device
        ids = torch.tensor([[0] * (width - len(own)) + list(own) for own in starts], device=device)
        padding = torch.tensor([width - len(own) for own in starts], device=device)
        places = torch.arange(width + max(limits), device=device) - padding[:, None]
        memory, places = KVCache(self._prompt, places >= 0), (places + self._length).clamp_(min=0)
        logits, step = [], max(1, _TOKENS_IN_A_PASS // width)
        for first in range(0, len(starts), step):
            memory.rows = slice(first, first + step)
            logits.append(self._read(ids[memory.rows], places[memory.rows, :width], memory))
        latest, memory.rows = torch.cat(logits), slice(None)

        found = [Completion([], False, 0.0) for _ in starts]
        rows, going = list(range(len(starts))), set(range(len(starts)))
        for written in range(max(limits)):
            chances, tokens = latest.float().log_softmax(1).max(1)
            stopped = torch.isin(tokens, self._stops).tolist()
            for row, token, chance, stop in zip(
                rows, tokens.tolist(), chances.tolist(), stopped, strict=True
            ):
                if row in going:
                    so_far, _, total = found[row]
                    found[row] = Completion([*so_far, token], stop, total + chance)
                    if stop or written + 1 == limits[row]:
                        going.remove(row)
            if not going:
                break
            if len(going) <= 0.8 * len(rows):  # dropping rows copies the memory, so not at every step
                kept = torch.tensor([place for place, row in enumerate(rows) if row in going], device=device)
                memory.keep(kept)
                rows, tokens, places = sorted(going), tokens[kept], places[kept]
            memory.start = width + written
            latest = self._read(tokens[:, None], places[:, memory.start, None], memory)
        return found

    @torch.no_grad()
    def _read(self, ids: Tensor, places: Tensor, memory: KVCache) -> Tensor:
        """The next token's logits, by the whole model, since some scale them after their last layer."""
        return self._model(ids, position_ids=places, use_cache=False, memory=memory, logits_to_keep=1).logits[
            :, -1
        ]
