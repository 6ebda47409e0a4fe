"""How unlikely a pretrained causal language model finds a sentence."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from restyle import progress
from restyle.hub import from_pretrained
from restyle.models.common.batching import by_length
from restyle.text.tokens import detokenize, treebank

_MAX_TOKENS = 256
_BATCH = 48
_LOGIT_ROWS = 512  # a row is as wide as the vocabulary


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
        head = self._model.get_output_embeddings()
        parts = zip(
            states.flatten(0, 1).split(_LOGIT_ROWS), ids[:, 1:].flatten().split(_LOGIT_ROWS), strict=True
        )
        nats = [
            nn.functional.cross_entropy(head(state), following, reduction="none")
            for state, following in parts
        ]
        return torch.cat(nats).view(len(ids), -1).sum(1)

    @cached_property
    def _model(self) -> Any:
        from transformers import AutoModelForCausalLM

        return from_pretrained(AutoModelForCausalLM, self._name).to(self._device).eval()
