"""Greedy decoding with prefix caching: the keys and values of one long prompt serve many short texts.

B: rows, H: heads of keys, G: heads of queries to each, T: new tokens,
P: the prompt's, K: a row's, D: a head's size.
"""

import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from restyle.distillation.copying import CopyBonus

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
    """Each layer's keys and values: the prompt's [2, H, P, D], and the rows' suffixes [2, B, H, K, D]."""

    def __init__(self, prompt: dict[int, Tensor], visible: Tensor) -> None:
        self.prompt, self.visible = prompt, visible  # [B, K]; False at padding
        self.suffix: dict[int, Tensor] = {}
        self.rows, self.start = slice(None), 0  # where the tokens of this pass go

    def keep(self, rows: Tensor) -> None:
        self.visible = self.visible[rows]
        for layer, states in self.suffix.items():
            self.suffix[layer] = states[:, rows]


def attend(
    module: Any,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    _: Any,
    *,
    scaling: float,
    kv_cache: KVCache,
    sliding_window: int | None = None,
    **__: Any,
) -> tuple[Tensor, None]:
    """Attention over the shared prompt and each row's suffix, with one softmax across both."""
    (rows, heads, new, size), layer = key.shape, module.layer_idx
    if layer not in kv_cache.suffix:
        all_rows, length = kv_cache.visible.shape
        kv_cache.suffix[layer] = key.new_zeros(2, all_rows, heads, length, size)
    end = kv_cache.start + new
    keys, values = kv_cache.suffix[layer][:, kv_cache.rows, :, :end]
    keys[:, :, -new:], values[:, :, -new:] = key, value
    prompt_keys, prompt_values = kv_cache.prompt.get(layer, key.new_zeros(2, heads, 0, size))

    positions = torch.arange(end, device=key.device)
    groups = query.shape[1] // heads
    query_positions = positions[-new:].repeat(groups)[:, None]
    visible = kv_cache.visible[kv_cache.rows, None, None]
    allowed = visible[..., :end] & (positions <= query_positions)
    query = (query * scaling).reshape(rows, heads, groups * new, size)
    scores = (
        torch.einsum("bhtd,hpd->bhtp", query.to(prompt_keys.dtype), prompt_keys),
        (query @ keys.mT).masked_fill_(~allowed, -torch.inf),
    )
    if sliding_window:
        # The prompt ends where a row's padding does.
        before = torch.arange(-prompt_keys.shape[1], 0, device=key.device) + (~visible).sum(3, keepdim=True)
        for part, seen in zip(scores, (before, positions), strict=True):
            part.masked_fill_(query_positions - seen >= sliding_window, -torch.inf)
    on_prompt, on_suffix = torch.cat(scores, 3).softmax(3).split([prompt_keys.shape[1], end], 3)
    from_prompt = torch.einsum("bhtp,hpd->bhtd", on_prompt.to(prompt_values.dtype), prompt_values)
    mixed = from_prompt + on_suffix @ values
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
        """`bf16_cache` keeps the prompt in bfloat16. In float32, attending to it is a third of the work."""
        self._model, self._length, self._device = model, len(prompt), device
        self._stops = torch.tensor(stops, device=device)
        kv_cache = KVCache({}, torch.ones(1, len(prompt), dtype=torch.bool, device=device))
        positions = torch.arange(len(prompt), device=device)[None]
        self._forward(torch.tensor([prompt], device=device), positions, kv_cache)
        self._prompt = {
            layer: states[:, 0].bfloat16() if bf16_cache else states[:, 0]
            for layer, states in kv_cache.suffix.items()
        }

    def complete(
        self, starts: Sequence[Sequence[int]], limits: Sequence[int], bonus: CopyBonus | None = None
    ) -> list[Completion]:
        """What follows the prompt and each start, up to a stop or its limit. Best with like lengths."""
        width, device = max(map(len, starts)), self._device
        ids = torch.tensor([[0] * (width - len(start)) + list(start) for start in starts], device=device)
        padding = torch.tensor([width - len(start) for start in starts], device=device)
        positions = torch.arange(width + max(limits), device=device) - padding[:, None]
        kv_cache = KVCache(self._prompt, positions >= 0)
        positions = (positions + self._length).clamp_(min=0)
        logits, step = [], max(1, _TOKENS_IN_A_PASS // width)
        for first in range(0, len(starts), step):
            kv_cache.rows = slice(first, first + step)
            logits.append(self._forward(ids[kv_cache.rows], positions[kv_cache.rows, :width], kv_cache))
        latest, kv_cache.rows = torch.cat(logits), slice(None)

        found = [Completion([], False, 0.0) for _ in starts]
        rows, unfinished = list(range(len(starts))), set(range(len(starts)))
        for generated in range(max(limits)):
            every = latest.float().log_softmax(1)
            tokens = (
                bonus.added(every, rows, [found[row].tokens for row in rows]) if bonus else every
            ).argmax(1)
            log_probs = every.gather(1, tokens[:, None])[:, 0]
            stopped = torch.isin(tokens, self._stops).tolist()
            chosen = zip(rows, tokens.tolist(), log_probs.tolist(), stopped, strict=True)
            for row, token, log_prob, stop in chosen:
                if row in unfinished:
                    so_far, _, total = found[row]
                    found[row] = Completion([*so_far, token], stop, total + log_prob)
                    if stop or generated + 1 == limits[row]:
                        unfinished.remove(row)
            if not unfinished:
                break
            if len(unfinished) <= 0.8 * len(rows):  # dropping rows copies the cache, so not at every step
                kept = torch.tensor([i for i, row in enumerate(rows) if row in unfinished], device=device)
                kv_cache.keep(kept)
                rows, tokens, positions = sorted(unfinished), tokens[kept], positions[kept]
            kv_cache.start = width + generated
            latest = self._forward(tokens[:, None], positions[:, kv_cache.start, None], kv_cache)
        return found

    @torch.no_grad()
    def _forward(self, ids: Tensor, positions: Tensor, kv_cache: KVCache) -> Tensor:
        """The next token's logits, by the whole model, since some scale them after their last layer."""
        inputs = {"position_ids": positions, "kv_cache": kv_cache}
        return self._model(ids, **inputs, use_cache=False, logits_to_keep=1).logits[:, -1]
