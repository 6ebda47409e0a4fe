"""How likely the student finds each example's reply. N: the tokens of all the replies."""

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

    def nlls(self, examples: Sequence[Example]) -> Tensor:
        """Of examples that share a prompt, in one pass."""
        replies = torch.tensor([token for e in examples for token in e.reply], device=self._device)
        logits, places = self._head(self._states(examples)), torch.searchsorted(self._tokens, replies)
        each = nn.functional.cross_entropy(logits, places, reduction="none")
        return torch.stack([part.sum() for part in each.split([len(e.reply) for e in examples])])

    @torch.no_grad()
    def of_each(self, examples: Sequence[Example]) -> list[float]:
        """The NLLs of any examples, with no gradient."""
        found = [0.0] * len(examples)
        for rows in passes([[example] for example in examples]):
            for row, nll in zip(rows, self.nlls([examples[row] for row in rows]).tolist(), strict=True):
                found[row] = nll
        return found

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


def passes(groups: Sequence[Sequence[Example]]) -> Iterator[list[int]]:
    """The places of the groups that each pass reads. A group has one prompt, and is never parted."""
    for prompt in dict.fromkeys(group[0].prompt for group in groups):
        alike = (row for row, group in enumerate(groups) if group[0].prompt == prompt)
        yield from chunks(
            alike,
            lambda row: sum(len(e.start) + len(e.reply) for e in groups[row]),
            lambda: _TOKENS_IN_A_PASS,
        )
