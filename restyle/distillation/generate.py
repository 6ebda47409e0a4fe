"""Greedy decoding by transformers' own `generate`, for any model that `nn/causal` does not cover."""

from collections.abc import Sequence
from copy import deepcopy
from itertools import product
from typing import Any

import torch
from torch import Tensor

from restyle.nn.batching import by_length
from restyle.nn.causal.decoder import Completion, Request
from restyle.nn.causal.drafts import continuation

_TOKENS_IN_A_BATCH = 8000  # with the prompt, of which each row has a copy
_FORCING = 1e4  # nats


class PlainDecoder:
    """The same as `Decoder`. Only starts of one length share a batch, so there is no padding."""

    def __init__(self, model: Any, prompt: Sequence[int], stops: Sequence[int], device: torch.device) -> None:
        from transformers import GenerationConfig

        self._model, self._prompt, self._stops, self._device = model, list(prompt), set(stops), device
        # In place of the checkpoint's, which may sample, or penalise the copying that a rewrite mostly is.
        model.generation_config = GenerationConfig(eos_token_id=list(stops), pad_token_id=stops[0])
        self._cache = _prefix_cache(model, torch.tensor([prompt], device=device))

    def complete(
        self, requests: Sequence[Request], biases: Sequence[float] = (0.0,)
    ) -> list[list[Completion]]:
        # Without a cache the work is in reading the prompt, and a batch would only take more memory.
        longest = len(self._prompt) + max(len(request.start) + request.limit for request in requests)
        size = 1 if self._cache is None else max(1, _TOKENS_IN_A_BATCH // longest)
        found: list[list[Completion]] = [[] for _ in requests]
        for bias, rows in product(biases, list(by_length([request.start for request in requests], size))):
            generated = self._generate([requests[row] for row in rows], bias)
            for row, tokens, scores in zip(rows, *generated, strict=True):
                ends = (count for count, token in enumerate(tokens, 1) if token in self._stops)
                count = min(next(ends, len(tokens)), requests[row].limit)
                found[row].append(
                    Completion(tokens[:count], tokens[count - 1] in self._stops, scores[:count])
                )
        return found

    def log_probs_of(self, token: int, groups: Sequence[Sequence[Sequence[int]]]) -> list[float]:
        requests = [Request(start, 1, [token]) for starts in groups for start in starts]
        return [completion.log_probs[0] for (completion,) in self.complete(requests, [_FORCING])]

    def _generate(
        self, requests: Sequence[Request], bias: float
    ) -> tuple[list[list[int]], list[list[float]]]:
        """Each row's tokens, and the log of each token's probability."""
        ids = torch.tensor([[*self._prompt, *request.start] for request in requests], device=self._device)
        limit = max(request.limit for request in requests)
        options: dict[str, Any] = {"attention_mask": torch.ones_like(ids), "max_new_tokens": limit}
        if self._cache is not None:
            options["cache"] = deepcopy(self._cache)
            options["cache"].batch_repeat_interleave(len(requests))
        scores = []

        def record(so_far: Tensor, logits: Tensor) -> Tensor:
            """`output_scores` would keep those of the whole vocabulary, for every step."""
            every = logits.log_softmax(1)
            biased = every.clone()
            for row, written in enumerate(so_far[:, ids.shape[1] :].tolist()):
                biased[row, continuation(requests[row].source, written)[0][:1]] += bias
            scores.append(every.gather(1, biased.argmax(1, keepdim=True))[:, 0])
            return biased

        generated = self._model.generate(ids, logits_processor=[record], **options)
        return generated[:, ids.shape[1] :].tolist(), torch.stack(scores, 1).tolist()


def _prefix_cache(model: Any, prompt: Tensor) -> Any:
    """The prompt's keys and values, or None if the model keeps any other state, as a recurrent layer does."""
    from transformers.cache_utils import DynamicCache, DynamicLayer, DynamicSlidingWindowLayer

    output = model.generate(
        prompt, attention_mask=torch.ones_like(prompt), max_new_tokens=1, return_dict_in_generate=True
    )
    cache = output.get("cache")
    if type(cache) is not DynamicCache or cache.get_seq_length() != prompt.shape[1]:
        return None
    is_plain = all(type(layer) in (DynamicLayer, DynamicSlidingWindowLayer) for layer in cache.layers)
    return cache if is_plain else None
