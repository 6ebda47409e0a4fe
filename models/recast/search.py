"""Beam search for many sentences at once. B: sources, N: live hypotheses, U: shortlisted tokens."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from restyle.models.recast.lattice import Beam, Hypothesis, Lattice
from restyle.models.recast.model import MOST_TOKENS, Student
from restyle.nn.batching import Ids

# A source's states are padded to a length that depends on itself alone. Otherwise its neighbours would change
# the last digits of what the decoder reads of them, and int8 would round those into another rewrite.
_STEP = 8
_TOKENS_IN_A_BATCH = 1600  # with more, long sentences take over 2 GB


class SearchProblem(NamedTuple):
    source: Ids
    # Its words' tokens, however capitalised, which it may write besides the shortlist; each with a penalty.
    copyable_tokens: Mapping[int, float]


class _Row(NamedTuple):
    owner: int
    hypothesis: Hypothesis
    parent: int


@torch.no_grad()
def search(
    student: Student, shortlist: Ids, problems: Sequence[SearchProblem], beam: Beam
) -> list[list[Hypothesis]]:
    found: dict[int, list[Hypothesis]] = {}
    for width, rows in _batches(problems):
        found |= zip(
            rows, _search(student, shortlist, [problems[row] for row in rows], width, beam), strict=True
        )
    return [found.get(row, []) for row in range(len(problems))]


def _batches(problems: Sequence[SearchProblem]) -> Iterator[tuple[int, list[int]]]:
    by_width = defaultdict(list)
    for row, problem in enumerate(problems):
        if len(problem.source) <= MOST_TOKENS:
            by_width[(len(problem.source) // _STEP + 1) * _STEP].append(row)
    for width, rows in by_width.items():
        count = -(-len(rows) * width // _TOKENS_IN_A_BATCH)
        yield from ((width, rows[first::count]) for first in range(min(count, len(rows))))


def _search(
    student: Student, shortlist: Ids, problems: Sequence[SearchProblem], width: int, beam: Beam
) -> list[list[Hypothesis]]:
    device, (opening, closing) = student.device, student.ends
    tokens, bias = _writable(shortlist, problems, device)
    head = student.head(shortlist, tokens[len(shortlist) :])
    states, mask = student.read_to_width([problem.source for problem in problems], width)
    lattices = [Lattice(problem.source, closing, beam) for problem in problems]
    rows = [_Row(owner, Hypothesis(0.0, ()), owner) for owner in range(len(problems))]
    latest, kv_cache = torch.tensor([opening] * len(rows), device=device), _KVCache(len(rows) * beam.width)
    while rows:
        owners = torch.tensor([row.owner for row in rows], device=device)
        # After the first step the cache holds what the decoder wants of the source; `states` gives a shape.
        read = states if kv_cache.cache is None else states[:1].expand(len(rows), -1, -1)
        step = student.model(
            encoder_outputs=(read,),
            attention_mask=mask[owners],
            decoder_input_ids=latest,
            cache=kv_cache.cache,
            use_cache=True,
        )
        log_p, places = head(step.logits[:, -1]).add_(bias[owners]).log_softmax(1).topk(beam.width)
        options: dict[int, list[tuple[Hypothesis, int]]] = defaultdict(list)
        next_tokens, next_scores = tokens[places].tolist(), log_p.tolist()
        for number, (owner, (score, prefix), _) in enumerate(rows):
            for token, token_score in zip(next_tokens[number], next_scores[number], strict=True):
                options[owner].append((Hypothesis(score + token_score, (*prefix, token)), number))
        rows = _in_place(
            [
                _Row(owner, hypothesis, parent)
                for owner, extended in options.items()
                for hypothesis, parent in lattices[owner].survivors(extended)
            ]
        )
        if rows:
            kv_cache.follow(step.cache, torch.tensor([row.parent for row in rows], device=device))
            latest = torch.tensor([row.hypothesis.tokens[-1:] for row in rows], device=device)
    return [lattice.best() for lattice in lattices]


def _in_place(rows: list[_Row]) -> list[_Row]:
    """In an order in which as many as can have their parent's place."""
    staying = {row.parent: row for row in rows if row.parent < len(rows)}
    others = (row for row in rows if staying.get(row.parent) is not row)
    return [staying.get(place) or next(others) for place in range(len(rows))]


class _KVCache:
    """The decoder's cache. Its `reorder_cache` would copy every row's source at each step."""

    def __init__(self, most_rows: int) -> None:
        self._most_rows = most_rows
        self.cache: Any = None
        self._stores: list[tuple[Any, str, Tensor]] = []

    def follow(self, cache: Any, parents: Tensor) -> None:
        if self.cache is None:
            for layer in cache.cross_attention_cache.layers:
                for name in ("keys", "values"):
                    first = getattr(layer, name)
                    self._stores.append((layer, name, first.new_empty(self._most_rows, *first.shape[1:])))
                    self._stores[-1][2][: len(first)] = first
        self.cache = cache
        cache.self_attention_cache.reorder_cache(parents)
        (moved,) = (parents != torch.arange(len(parents), device=parents.device)).nonzero(as_tuple=True)
        for layer, name, store in self._stores:
            if len(moved):
                store.index_copy_(0, moved, store.index_select(0, parents[moved]))
            setattr(layer, name, store[: len(parents)])


def _writable(
    shortlist: Ids, problems: Sequence[SearchProblem], device: torch.device
) -> tuple[Tensor, Tensor]:
    """The tokens [U] that any of the problems may write, and what each adds to their logits [B, U]."""
    extra = sorted({token for problem in problems for token in problem.copyable_tokens}.difference(shortlist))
    tokens = [*shortlist, *extra]
    places = {token: place for place, token in enumerate(tokens)}
    bias = torch.zeros(len(problems), len(tokens))
    bias[:, len(shortlist) :] = -torch.inf
    for row, (_, penalties) in enumerate(problems):
        bias[row, [places[token] for token in penalties]] = -torch.tensor(
            [*penalties.values()], dtype=bias.dtype
        )
    return torch.tensor(tokens, device=device), bias.to(device)
