"""How unlikely a pretrained causal language model finds a sentence."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, chain
from typing import Any, NamedTuple

import torch
from torch import Tensor

from restyle.nn.batching import by_length
from restyle.nn.inference import frozen_linear, optimise_for_inference
from restyle.runtime import progress
from restyle.runtime.hub import from_pretrained
from restyle.text.tokens import detokenize, treebank

_MAX_TOKENS = 256
_BATCH = 48
_WORDS_AT_A_TIME = 2048  # of the vocabulary, so that their logits stay in the cache


class Surprisal(NamedTuple):
    ids: Sequence[int]
    nats: Sequence[float]  # of each token

    @property
    def total(self) -> tuple[float, int]:
        return sum(self.nats), len(self.nats)


def as_prose(text: str) -> str:
    """One spelling for raw and tokenised text alike, so that no system gains by its spacing or capitals."""
    prose = detokenize("I" if word == "i" else word for word in treebank(text).split())
    return prose[:1].upper() + prose[1:]


def with_numbers(text: str) -> str:
    """Some corpora hide their numbers behind a mark, which a pretrained model would take for a fault."""
    return text.replace("_num_", "5")


class LazyModel:
    """A pretrained model that is loaded at its first use. `bfloat16` suits one whose score is robust."""

    def __init__(self, name: str, kind: str, device: torch.device, *, bfloat16: bool = False) -> None:
        self._name, self._kind, self._device, self._bfloat16 = name, kind, device, bfloat16

    @cached_property
    def model(self) -> Any:
        import transformers

        model = from_pretrained(getattr(transformers, self._kind), self._name).to(self._device).eval()
        optimise_for_inference(model.base_model, bfloat16=self._bfloat16)
        return model

    @cached_property
    def tokenizer(self) -> Any:
        from transformers import AutoTokenizer

        return from_pretrained(AutoTokenizer, self._name)


class Surprisals(LazyModel):
    """Scores each distinct sentence once. The model itself loads only when a new one comes."""

    def __init__(self, name: str, device: torch.device, ending: str = "", *, bfloat16: bool = False) -> None:
        super().__init__(name, "AutoModelForCausalLM", device, bfloat16=bfloat16)
        self._ending = ending
        self.cache: dict[str, Surprisal] = {}

    def of(self, texts: Sequence[str]) -> list[Surprisal]:
        prose = [as_prose(text) for text in texts]
        if new := [text for text in dict.fromkeys(prose) if text and text not in self.cache]:
            self._score(new)
        return [self.cache[text] if text else Surprisal((), ()) for text in prose]

    def _score(self, texts: list[str]) -> None:
        tokenizer, ended = self.tokenizer, [text + self._ending for text in texts]
        start = tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id
        ids = tokenizer(ended, add_special_tokens=False, truncation=True, max_length=_MAX_TOKENS)["input_ids"]
        # The output layer is the dearest, and texts that begin alike need it once for what they share.
        tree = _PrefixTree()
        nats = {
            node: value
            for known in self.cache.values()
            for node, value in zip(tree.path(known.ids), known.nats, strict=True)
        }
        groups = list(by_length(ids, _BATCH))
        for group in progress.track(groups, "fluency", len(groups)):
            paths = [tree.path(ids[row]) for row in group]
            new = {node: place for place, node in enumerate(chain(*paths)) if node not in nats}
            batch = torch.tensor([[start, *ids[row]] for row in group], device=self._device)
            nats.update(zip(new, self._nats(batch, list(new.values())) if new else (), strict=True))
            for row, path in zip(group, paths, strict=True):
                self.cache[texts[row]] = Surprisal(ids[row], [nats[node] for node in path])

    @torch.no_grad()
    def _nats(self, ids: Tensor, places: list[int]) -> list[float]:
        """Of the tokens after the first [B, T], at those places among the B * T."""
        states = self.model.base_model(input_ids=ids[:, :-1], use_cache=False).last_hidden_state
        states, following = states.flatten(0, 1)[places], ids[:, 1:].flatten()[places]
        head = self.model.get_output_embeddings()
        bias = head.weight.new_zeros(len(head.weight)) if head.bias is None else head.bias
        slices = zip(head.weight.split(_WORDS_AT_A_TIME), bias.split(_WORDS_AT_A_TIME), strict=True)
        totals = torch.stack([frozen_linear(*part)(states).logsumexp(1) for part in slices])
        return (totals.logsumexp(0) - (states * head.weight[following]).sum(1) - bias[following]).tolist()


class _PrefixTree:
    def __init__(self) -> None:
        self._nodes: dict[tuple[int, int], int] = {}  # by parent and token; the root is 0

    def path(self, ids: Sequence[int]) -> list[int]:
        """A number for each token, which is the same wherever it follows the same tokens."""
        return list(accumulate(ids, self._child, initial=0))[1:]

    def _child(self, parent: int, token: int) -> int:
        return self._nodes.setdefault((parent, token), len(self._nodes) + 1)
