"""How unlikely a pretrained causal language model finds a sentence."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from restyle.models.common.batching import by_length
from restyle.runtime import progress
from restyle.runtime.hub import from_pretrained
from restyle.text.tokens import detokenize, treebank

_MAX_TOKENS = 256
_BATCH = 48
_WORDS_AT_A_TIME = 2048  # of the vocabulary, so that their logits stay in the cache


class Surprisal(NamedTuple):
    nats: float
    tokens: int


def as_prose(text: str) -> str:
    """One spelling for raw and tokenised text alike, so that no system gains by its spacing or capitals."""
    prose = detokenize("I" if word == "i" else word for word in treebank(text).split())
    return prose[:1].upper() + prose[1:]


class FluencyModel:
    """Reads each distinct sentence once. The model itself loads only when a new one comes."""

    def __init__(self, name: str, device: torch.device) -> None:
        self._name, self._device = name, device
        self.known: dict[str, Surprisal] = {"": Surprisal(0.0, 0)}

    def surprisals(self, texts: Sequence[str]) -> list[Surprisal]:
        prose = [as_prose(text) for text in texts]
        if new := [text for text in dict.fromkeys(prose) if text not in self.known]:
            self._read(new)
        return [self.known[text] for text in prose]

    def _read(self, texts: list[str]) -> None:
        from transformers import AutoTokenizer

        tokenizer = from_pretrained(AutoTokenizer, self._name)
        start = tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id
        ids = tokenizer(texts, add_special_tokens=False, truncation=True, max_length=_MAX_TOKENS)["input_ids"]
        groups = list(by_length(ids, _BATCH))
        for group in progress.track(groups, "fluency", len(groups)):
            batch = torch.tensor([[start, *ids[row]] for row in group], device=self._device)
            for row, nats in zip(group, self._nats(batch).tolist(), strict=True):
                self.known[texts[row]] = Surprisal(nats, len(ids[row]))

    @torch.no_grad()
    def _nats(self, ids: Tensor) -> Tensor:
        states = self._model.base_model(input_ids=ids[:, :-1], use_cache=False).last_hidden_state
        head, following = self._model.get_output_embeddings(), ids[:, 1:]
        bias = head.weight.new_zeros(len(head.weight)) if head.bias is None else head.bias
        slices = zip(head.weight.split(_WORDS_AT_A_TIME), bias.split(_WORDS_AT_A_TIME), strict=True)
        totals = torch.stack([nn.functional.linear(states, *part).logsumexp(2) for part in slices])
        return (totals.logsumexp(0) - (states * head.weight[following]).sum(2) - bias[following]).sum(1)

    @cached_property
    def _model(self) -> Any:
        from transformers import AutoModelForCausalLM

        return from_pretrained(AutoModelForCausalLM, self._name).to(self._device).eval()
