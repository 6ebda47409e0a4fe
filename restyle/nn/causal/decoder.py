"""Greedy decoding of many short texts after one cached prompt, each with its source as a draft.

A text is decoded under several biases at once, each of which is added to the score of the token that goes on
copying. They share their work until they differ. What a text is given in a pass depends on that text alone,
so on a CPU its result does not depend on its batch.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, count, islice, takewhile
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from restyle.limits import chunks
from restyle.nn.causal.attention import Block, Packing
from restyle.nn.causal.drafts import continuation, draft_length
from restyle.nn.causal.shortlist import Extra, Shortlist

# On a CPU, larger tensors are memory that the system must find afresh. A GPU wants few, large operations.
_TOKENS_IN_A_PASS, _ON_A_GPU = 256, 1024
_ALIGNMENT = 16  # cells


class Request(NamedTuple):
    start: Sequence[int]  # what follows the prompt
    limit: int  # the most tokens to write
    source: Sequence[int] = ()  # a reply that repeated the text, with its stop
    writable: Collection[int] = ()  # besides a shortlist and the source
    most_copy_nll: float = math.inf  # a copy that an infinite bias forces is cut off past this

    def cells(self, biases: int) -> int:
        """The most keys that it can need at once."""
        return -(-(len(self.start) + biases * self.limit) // _ALIGNMENT) * _ALIGNMENT


class Completion(NamedTuple):
    tokens: list[int]  # with the stop, which may be `.` and a line break in one
    ended: bool  # by itself, and was not cut off
    log_probs: list[float]  # of each token, with no bias

    @property
    def nll(self) -> float:
        return -sum(self.log_probs)


class _Branch(NamedTuple):
    """What some of the biases have written so far."""

    biases: list[float]
    tokens: list[int]
    log_probs: list[float]
    cells: list[int]  # that hold the keys of the start and the tokens, but for those in `unread`
    unread: Sequence[int]


class _Step(NamedTuple):
    """A branch's part of a pass."""

    branch: _Branch
    copies: Sequence[int]  # the source's tokens from here on
    drafted: int  # so many of them are read after `unread`
    cells: list[int]  # of all that is read

    @property
    def read(self) -> list[int]:
        return [*self.branch.unread, *self.copies[: self.drafted]]


class _Text:
    def __init__(
        self, request: Request, biases: Sequence[float], first_cell: int, extra: Extra | None
    ) -> None:
        self.request, self.first_cell, self.extra = request, first_cell, extra
        self.positions = np.zeros(request.cells(len(biases)), dtype=np.int64)  # of each cell's token
        self.done: dict[float, Completion] = {}
        self.steps = self.planned([_Branch(list(biases), [], [], [], request.start)])

    def planned(self, branches: Sequence[_Branch]) -> list[_Step]:
        """Cells that held a wrong draft, or a branch that has ended, are used again."""
        used = {cell for branch in branches for cell in branch.cells}
        free, steps = (cell for cell in count() if cell not in used), []
        for branch in branches:
            copies, matched = continuation(self.request.source, branch.tokens)
            room = self.request.limit - len(branch.tokens) - 1
            drafted = max(min(draft_length(matched), len(copies) - 1, room), 0)
            cells = list(islice(free, len(branch.unread) + drafted))
            self.positions[cells] = np.arange(len(cells)) + len(branch.cells)
            steps.append(_Step(branch, copies, drafted, cells))
        return steps

    @property
    def size(self) -> int:
        return sum(len(step.cells) for step in self.steps)


class Decoder:
    """`model` is one of transformers that `is_covered`. With a `shortlist`, it lacks its output layer."""

    def __init__(
        self,
        model: Any,
        prompt: Sequence[int],
        stops: Collection[int],
        device: torch.device,
        *,
        bf16_cache: bool = False,
        shortlist: Shortlist | None = None,
    ) -> None:
        """`bf16_cache` keeps the prompt in bfloat16. In float32, attending to a long one is slow."""
        self._model, self._length, self._device = model, len(prompt), device
        self._stops, self._shortlist, self._is_cpu = frozenset(stops), shortlist, device.type == "cpu"
        self._prompt: dict[int, Tensor] = {}
        for first in range(0, len(prompt), _TOKENS_IN_A_PASS):
            part = prompt[first : first + _TOKENS_IN_A_PASS]
            packing = Packing([Block.of_a_text(0, len(part), first, device)], prompt=self._prompt)
            self._forward(part, packing, [0])
            for layer, states in packing.states.items():
                states = states.bfloat16() if bf16_cache else states
                self._prompt[layer] = torch.cat([self._prompt[layer], states], 2) if first else states

    def complete(
        self, requests: Sequence[Request], biases: Sequence[float] = (0.0,)
    ) -> list[list[Completion]]:
        """For each request and each bias, in nats, what follows up to a stop or the limit."""
        *firsts, cells = accumulate((request.cells(len(biases)) for request in requests), initial=0)
        shortlist = self._shortlist
        texts = [
            _Text(r, biases, first, shortlist.extra([*r.source, *r.writable]) if shortlist else None)
            for r, first in zip(requests, firsts, strict=True)
        ]
        cache: dict[int, Tensor] = {}
        most = _TOKENS_IN_A_PASS if self._is_cpu else _ON_A_GPU
        while live := [text for text in texts if text.steps]:
            for batch in list(chunks(live, lambda text: text.size, lambda: most)):
                for text, logits in zip(batch, self._logits(batch, cache, cells), strict=True):
                    self._advance(text, logits.float().log_softmax(1))
        return [[text.done[bias] for bias in biases] for text in texts]

    def log_probs_of(self, token: int, groups: Sequence[Sequence[Sequence[int]]]) -> list[float]:
        """That it follows each start. What a group's starts begin with is read only once."""
        found = []
        for batch in chunks(groups, lambda starts: sum(map(len, starts)), lambda: _TOKENS_IN_A_PASS):
            ids: list[int] = []
            blocks, wanted = [], []
            for starts in batch:
                columns = zip(*(start[:-1] for start in starts), strict=False)
                shared = sum(1 for _ in takewhile(lambda tokens: len(set(tokens)) == 1, columns))
                parts = [starts[0][:shared], *(start[shared:] for start in starts)]
                blocks.append(Block.of_a_tree(len(ids), list(map(len, parts)), self._length, self._device))
                wanted += [end - 1 for end in accumulate(map(len, parts), initial=len(ids))][2:]
                ids += [token for part in parts for token in part]
            logits = self._forward(ids, Packing(blocks, self._prompt), wanted)
            found += logits.float().log_softmax(1)[:, token].tolist()
        return found

    def _logits(self, texts: Sequence[_Text], cache: dict[int, Tensor], cells: int) -> Iterator[Tensor]:
        """For each text, of what follows each branch and each token of its draft."""
        steps = [step for text in texts for step in text.steps]
        ends = list(accumulate(len(step.cells) for step in steps))
        wanted = [
            row for step, end in zip(steps, ends, strict=True) for row in range(end - step.drafted - 1, end)
        ]
        places = [text.first_cell + cell for text in texts for step in text.steps for cell in step.cells]
        groups = [[text] for text in texts] if self._is_cpu else [texts]
        starts = accumulate((sum(text.size for text in group) for group in groups), initial=0)
        blocks = list(map(self._block, groups, starts))
        written = torch.tensor(places, device=self._device), cells
        packing = Packing(blocks, self._prompt, cache, written, spans_texts=not self._is_cpu)
        outputs = self._forward([token for step in steps for token in step.read], packing, wanted)

        sizes = [sum(step.drafted + 1 for step in text.steps) for text in texts]
        if not self._shortlist:
            return iter(outputs.split(sizes))
        listed, extras = self._shortlist.logits(outputs).split(sizes), (text.extra for text in texts)
        return map(self._shortlist.with_extra, listed, outputs.split(sizes), filter(None, extras))

    def _block(self, texts: Sequence[_Text], start: int) -> Block:
        first, last = texts[0].first_cell, texts[-1]
        span = last.first_cell - first + max(max(s.cells + s.branch.cells) for s in last.steps) + 1
        visible = np.zeros((sum(text.size for text in texts), span), dtype=bool)
        here, there, row = [], np.zeros(span, dtype=np.int64), 0
        for text in texts:
            offset = text.first_cell - first
            there[offset : offset + len(text.positions)] = text.positions[: span - offset]
            for branch, _, _, cells in text.steps:
                rows, row = slice(row, row + len(cells)), row + len(cells)
                visible[rows, offset:][:, branch.cells] = True
                visible[rows, offset:][:, cells] = np.tri(len(cells), dtype=bool)
                here.append(text.positions[cells])
        arrays = visible, np.concatenate(here) + self._length, there + self._length
        mask, *positions = (torch.from_numpy(array).to(self._device) for array in arrays)
        return Block(
            slice(start, start + row), slice(first, first + span), mask, (positions[0], positions[1])
        )

    def _advance(self, text: _Text, log_probs: Tensor) -> None:
        """Each bias follows its branch's draft for as long as it agrees, and writes one token more."""
        copies = [
            step.copies[at] if step.copies else None for step in text.steps for at in range(step.drafted + 1)
        ]
        options, branches = iter(self._options(log_probs, copies, text.extra)), []
        for branch, drafts, drafted, cells in text.steps:
            here = list(islice(options, drafted + 1))
            groups: dict[tuple[tuple[int, float], ...], list[float]] = defaultdict(list)
            for bias in branch.biases:
                written = []
                for at, (copy, other) in enumerate(here):
                    written.append(copy if copy[1] + bias >= other[1] else other)
                    if at == drafted or written[-1][0] != drafts[at] or written[-1][0] in self._stops:
                        break
                groups[tuple(written)].append(bias)
            for new, biases in groups.items():
                tokens, scores = branch.tokens + [t for t, _ in new], branch.log_probs + [p for _, p in new]
                is_hopeless = biases == [math.inf] and -sum(scores) > text.request.most_copy_nll
                if (ended := tokens[-1] in self._stops) or len(tokens) == text.request.limit or is_hopeless:
                    text.done |= dict.fromkeys(biases, Completion(tokens, ended, scores))
                else:
                    kept = branch.cells + cells[: len(branch.unread) + len(new) - 1]
                    branches.append(_Branch(biases, tokens, scores, kept, tokens[-1:]))
        text.steps = text.planned(branches)

    def _options(
        self, log_probs: Tensor, copies: Sequence[int | None], extra: Extra | None
    ) -> Iterator[tuple[tuple[int, float], tuple[int, float]]]:
        """At each place, the token that copies and the best other, each with its log-probability."""
        shortlist, rows = self._shortlist, [row for row, token in enumerate(copies) if token is not None]
        tokens = [token for token in copies if token is not None]
        columns = [shortlist.column_of(t, extra) for t in tokens] if shortlist and extra else tokens
        of_copies = dict(zip(rows, zip(tokens, log_probs[rows, columns].tolist(), strict=True), strict=True))
        log_probs[rows, columns] = -torch.inf
        scores, best = (part.tolist() for part in log_probs.max(1))
        for row, (score, column) in enumerate(zip(scores, best, strict=True)):
            other = shortlist.token_at(column, extra) if shortlist and extra else column, score
            yield of_copies.get(row, other), other

    @torch.inference_mode()
    def _forward(self, ids: Sequence[int], packing: Packing, wanted: Sequence[int]) -> Tensor:
        """By the whole model, since some scale their logits after their last layer."""
        ids_, rows = (torch.tensor(values, device=self._device) for values in ([ids], wanted))
        inputs = {"position_ids": packing.positions, "packing": packing}
        return self._model(ids_, **inputs, use_cache=False, logits_to_keep=rows).logits[0]
