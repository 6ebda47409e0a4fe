"""A sequence-to-sequence model that writes from a shortlist of its tokens, which saves a third of its work.

B: batch, N: tokens, U: shortlisted tokens, D: the model's width.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from restyle.errors import RestyleError
from restyle.models.recast.lora import FrozenLinear
from restyle.nn.batching import Ids, map_by_length, padded
from restyle.nn.quantization import Format, Int8Linear, to_int8

MOST_TOKENS = 400  # of a text, so that a rewrite half as long again fits BART's 1,024 positions


class Ends(NamedTuple):
    opening: list[int]  # what the decoder reads before a text's first token
    closing: int


class Student:
    """Takes over a model of transformers, whose output then is its last states and not logits."""

    def __init__(self, model: Any, ends: Ends, device: torch.device) -> None:
        self.model, self.ends, self.device = model.eval().to(device), ends, device
        self._weight = model.get_output_embeddings().weight.detach()
        self._bias = self._weight.new_zeros(len(self._weight))
        if hasattr(model, "final_logits_bias"):
            self._bias, model.final_logits_bias = model.final_logits_bias[0], self._bias.new_zeros(1)
        model.set_output_embeddings(nn.Identity())
        self._shortlisted: dict[tuple[int, ...], nn.Module] = {}
        self._is_int8 = False

    def for_rewriting(self, form: Format) -> None:
        # In bfloat16 a rewrite would often depend on its batch, so the only other format is float32.
        if form == "int8":
            to_int8(self.model)
            self._is_int8 = True

    def head(self, shortlist: Ids, others: Tensor) -> Callable[[Tensor], Tensor]:
        """From states [N, D] to the logits [N, U] of the shortlist, and then of the other tokens."""
        if (key := tuple(shortlist)) not in self._shortlisted:
            weight, bias = self._weight[list(key)], self._bias[list(key)]
            layer = Int8Linear(weight, bias) if self._is_int8 else FrozenLinear(weight, bias, "float32")
            self._shortlisted = {key: layer}
        listed, weight, bias = self._shortlisted[key], self._weight[others], self._bias[others]
        return lambda states: torch.cat([listed(states), nn.functional.linear(states, weight, bias)], 1)

    def read_to_width(self, sources: Sequence[Ids], width: int) -> tuple[Tensor, Tensor]:
        """The encoder's states [B, width, D], padded only afterwards, and a mask that is False there."""

        def states(ids: Tensor) -> Tensor:
            found = self.model.get_encoder()(input_ids=ids).last_hidden_state
            return nn.functional.pad(found, (0, 0, 0, width - ids.shape[1]))

        mask = torch.arange(width) < torch.tensor([len(source) for source in sources])[:, None]
        return map_by_length(states, sources, self.device), mask.to(self.device)

    def frozen_head(self, tokens: Tensor, form: Format) -> FrozenLinear:
        """Like `head`, to train through."""
        return FrozenLinear(self._weight[tokens], self._bias[tokens], form)

    def states_for(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> tuple[Tensor, Tensor]:
        """The states [N, D] from which the targets' tokens and ends should follow, and those tokens [N]."""
        opening, closing = self.ends
        ids, lengths = padded(sources, self.device)
        mask = (torch.arange(ids.shape[1]) < lengths[:, None]).to(self.device)
        states = self.model.get_encoder()(input_ids=ids, attention_mask=mask).last_hidden_state
        ids, lengths = padded([[*opening, *target, closing] for target in targets], self.device)
        found = self.model(
            encoder_outputs=(states,), attention_mask=mask, decoder_input_ids=ids[:, :-1], use_cache=False
        ).logits
        places = torch.arange(1, ids.shape[1])
        taught = ((places >= len(opening)) & (places < lengths[:, None])).to(self.device)
        return found[taught], ids[:, 1:][taught]


def student_of(model: Any, tokenizer: Any, device: torch.device) -> Student:
    *before, closing = tokenizer("")["input_ids"] or [None]
    if closing is None or model.config.decoder_start_token_id is None:
        raise RestyleError(
            f"{model.name_or_path} does not mark where a text starts and ends, as BART and T5 do"
        )
    return Student(model, Ends([model.config.decoder_start_token_id, *before], closing), device)
