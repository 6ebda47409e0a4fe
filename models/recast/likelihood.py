"""How likely the student finds its examples' replies. N: the tokens of all the replies."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, islice

import torch
from torch import Tensor, nn

from restyle.limits import chunks
from restyle.models.recast.data import Example
from restyle.models.recast.lora import FrozenLinear
from restyle.models.recast.model import Student
from restyle.nn.batching import Ids
from restyle.nn.causal.attention import Packing
from restyle.nn.quantization import fastest_format

_TOKENS_IN_A_PASS = 300  # which bounds the memory


class Likelihood:
    def __init__(self, student: Student, shortlist: Ids, device: torch.device) -> None:
        """The softmax is over the shortlist, which must have all the replies."""
        self._network, self._device = student.network, device
        self._tokens = torch.tensor(sorted(shortlist), device=device)
        self._head = FrozenLinear(student.output_layer[self._tokens], None, fastest_format(device))

    def nll(self, examples: Sequence[Example]) -> Tensor:
        """Of examples that share a prompt, in one pass."""
        replies = torch.tensor([token for e in examples for token in e.reply], device=self._device)
        logits, places = self._head(self._states(examples)), torch.searchsorted(self._tokens, replies)
        return nn.functional.cross_entropy(logits, places, reduction="sum")

    def _states(self, examples: Sequence[Example]) -> Tensor:
        """From which each token of the replies should follow, [N, width]. The prompt is read once."""
        prompt, rows = examples[0].prompt, [[*example.start, *example.reply[:-1]] for example in examples]
        packing = Packing.of_texts(len(prompt), list(map(len, rows)), self._device)
        ends = islice(accumulate(map(len, rows), initial=len(prompt)), 1, None)
        wanted = [
            place for e, end in zip(examples, ends, strict=True) for place in range(end - len(e.reply), end)
        ]
        ids = torch.tensor([[*prompt, *(token for row in rows for token in row)]], device=self._device)
        inputs = {"position_ids": packing.positions, "packing": packing, "use_cache": False}
        return self._network(ids, **inputs, logits_to_keep=torch.tensor(wanted, device=self._device)).logits[
            0
        ]


def passes(examples: Sequence[Example]) -> Iterator[list[Example]]:
    """What each pass reads, which has one prompt."""
    for prompt in dict.fromkeys(example.prompt for example in examples):
        alike = (example for example in examples if example.prompt == prompt)
        yield from chunks(alike, lambda e: len(e.start) + len(e.reply), lambda: _TOKENS_IN_A_PASS)
