"""Choosing among the operators at a position (section 4.5.3)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from restyle.models.pto.method import Decoding
from restyle.models.pto.operations import Operation, Operator
from restyle.models.pto.states import last_states
from restyle.nn.batching import Ids
from restyle.nn.language_model import LanguageModel
from restyle.nn.vocabulary import BOS, EOS

_HOPELESS = 6.0  # nats behind the best, which fluency seldom makes up
_COMMON = 6.0  # nats: about one word in 400, as negations and other function words are


@dataclass(slots=True)
class CandidateOperation:
    """An operation with its word, and the terms of the criterion as they become known."""

    operation: Operation
    word: int | None = None
    log_policy: float = 0.0  # log M(word|x, i)
    log_style: float = 0.0  # log p(target|operated)
    content: float = 0.0  # what the removed word said besides its style
    fluency: float = 0.0  # log LM(operated), less what is the same for all at this position

    @property
    def ids(self) -> tuple[int, ...]:
        return self.operation.apply(self.word)

    def partial_score(self, decoding: Decoding) -> float:
        """The criterion without the language models, which are the slow part."""
        return (
            decoding.eta * self.log_style
            + decoding.policy * self.log_policy
            - decoding.content * self.content
        )

    def criterion(self, decoding: Decoding) -> float:
        """The logarithm of Eq. 12, less a constant, when `policy`, `content` and `word_bonus` are 0."""
        growth = (self.word is not None) - (self.operation.removed is not None)
        return self.fluency + decoding.word_bonus * growth + self.partial_score(decoding)


def shortlist(candidates: Sequence[CandidateOperation], decoding: Decoding) -> list[CandidateOperation]:
    """The most promising, with DC and Skip, which win on fluency; but none that is too far behind."""
    if len(candidates) <= decoding.shortlist:
        return list(candidates)
    ranked = sorted(candidates, key=lambda candidate: -candidate.partial_score(decoding))
    least = ranked[0].partial_score(decoding) - _HOPELESS
    return [
        candidate
        for rank, candidate in enumerate(ranked)
        if candidate.partial_score(decoding) >= least
        and (rank < decoding.shortlist or candidate.operation.operator in (Operator.DC, Operator.SKIP))
    ]


def rival_probability(logits: Tensor, targets: Tensor) -> Tensor:
    """[B] probability of the likeliest other style against the target alone: p(s1|x) with two styles."""
    target = logits.gather(1, targets[:, None])[:, 0]
    return (logits.scatter(1, targets[:, None], -torch.inf).amax(1) - target).sigmoid()


def content_cost(surprisal: float, rival: float, *, deleted: bool) -> float:
    """A word's rarity, as far as it shows no other style. Deleting a rare word costs, whatever it shows."""
    neutrality = min(1.0, 2 * (1 - rival))
    return surprisal * neutrality + (3 * max(0.0, surprisal - _COMMON) if deleted else 0.0)


def fluency_per_word(model: LanguageModel, candidates: Sequence[CandidateOperation]) -> list[float]:
    """log LM(operated) over its length, as in the authors' code. The sum would favour deleting."""
    if not candidates:
        return []
    sentences = [candidate.ids for candidate in candidates]
    totals = model.score(sentences, [candidate.operation.style for candidate in candidates]).tolist()
    return [total / (len(ids) + 1) for total, ids in zip(totals, sentences, strict=True)]


def fluency_gains(model: LanguageModel, candidates: Sequence[CandidateOperation], reach: int) -> list[float]:
    """log LM(operated) - log LM(x), as if the edit swayed only the next `reach` words."""
    terms: dict[tuple[int, Ids, int], int] = {}

    def rows(style: int, ids: Ids, start: int, end: int) -> Iterator[int]:
        if model.backward:
            ids, start, end = ids[::-1], len(ids) - end, len(ids) - start
        read = (BOS, *ids, EOS)
        for place in range(start + 1, min(end + reach + 1, len(read))):
            yield terms.setdefault((style, read[:place], read[place]), len(terms))

    pairs: list[tuple[list[int], list[int]]] = []
    for candidate in candidates:
        ids, operator, _, style = operation = candidate.operation
        start, end = operation.start, operation.end
        if operator is Operator.SKIP:
            pairs.append(([], []))
        else:
            new_end = start + (candidate.word is not None)
            pairs.append(([*rows(style, candidate.ids, start, new_end)], [*rows(style, ids, start, end)]))
    if not terms:
        return [0.0] * len(candidates)
    states = last_states(
        model.lstm.all_weights[0], model.embedding, model.style, [term[:2] for term in terms]
    )
    scores = model.output.log_prob_of(
        states, torch.tensor([term[2] for term in terms], device=states.device)
    ).tolist()
    return [sum(scores[row] for row in new) - sum(scores[row] for row in old) for new, old in pairs]
