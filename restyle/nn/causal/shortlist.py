"""An output layer that is trimmed to a shortlist and each text's own tokens. N: tokens, D: the width."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from restyle.nn.quantization import Int8Linear


class Extra(NamedTuple):
    """What one text may have besides the shortlist."""

    tokens: list[int]
    weight: Tensor


def take_output_layer(model: Any) -> Tensor:
    """Its weight [vocabulary, D]. The model's logits are then its last states, scaled as logits would be."""
    weight = model.get_output_embeddings().weight.detach()
    model.set_output_embeddings(nn.Identity())
    return weight


class Shortlist:
    def __init__(self, weight: Tensor, tokens: Sequence[int], *, int8: bool) -> None:
        self._weight, self._tokens = weight, list(tokens)
        self._columns = {token: column for column, token in enumerate(tokens)}
        listed = weight[self._tokens]
        self.logits = Int8Linear(listed) if int8 else partial(nn.functional.linear, weight=listed.float())

    def extra(self, tokens: Iterable[int]) -> Extra:
        others = sorted(set(tokens).difference(self._columns))
        return Extra(others, self._weight[others].float())

    def with_extra(self, logits: Tensor, states: Tensor, extra: Extra) -> Tensor:
        return torch.cat([logits, states.float() @ extra.weight.T], 1)

    def column_of(self, token: int, extra: Extra) -> int:
        column = self._columns.get(token)
        return len(self._tokens) + extra.tokens.index(token) if column is None else column

    def token_at(self, column: int, extra: Extra) -> int:
        listed = len(self._tokens)
        return self._tokens[column] if column < listed else extra.tokens[column - listed]
