"""Masked multi-step inference (Algorithm 2), with all sentences of a batch taking each step together."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from restyle.models.common.batching import by_length, device_of
from restyle.models.common.pretraining import Pretrained
from restyle.models.common.vocabulary import Vocabulary
from restyle.models.errors import RestyleError
from restyle.models.pto.core.networks import FORBIDDEN, Agents
from restyle.models.pto.core.operations import WRITERS, Operation, Operator
from restyle.models.pto.revision import Revision
from restyle.models.pto.settings import Decoding
from restyle.models.rewriter import Draft, Request, Words

_SENTENCES_AT_A_TIME = 256


@dataclass(slots=True)
class Candidate:
    """One way to operate at the pointed word."""

    operation: Operation
    word: int | None = None
    log_policy: float = 0.0  # log M(word|x, i)
    log_style: float = 0.0  # log p(target|operated)
    log_fluency: float = 0.0  # log LM(operated)
    loss: float = 0.0  # how much content the removed word held

    @property
    def ids(self) -> tuple[int, ...]:
        return self.operation.apply(self.word)

    def promise(self, decoding: Decoding) -> float:
        """The criterion without the language models, which are the slow part."""
        return (
            decoding.eta * self.log_style + decoding.policy * self.log_policy - decoding.content * self.loss
        )

    def criterion(self, decoding: Decoding) -> float:
        """The logarithm of Eq. 12, when `per_word` and the three added terms are off."""
        length = len(self.ids)
        fluency = self.log_fluency / (length + 1) if decoding.per_word else self.log_fluency
        return fluency + decoding.word_bonus * length + self.promise(decoding)


def rival_probability(logits: Tensor, targets: Tensor) -> Tensor:
    """[B] probability of the likeliest other style against the target alone: p(s1|x) with two styles."""
    own = logits.gather(1, targets[:, None])
    return (logits.scatter(1, targets[:, None], -torch.inf).amax(1) - own[:, 0]).sigmoid()


class PointThenOperate:
    def __init__(
        self,
        agents: Agents,
        pretrained: Pretrained,
        vocabulary: Vocabulary,
        trained: Sequence[Operator],
        decoding: Decoding,
    ) -> None:
        self._agents, self._pretrained, self._vocabulary = agents, pretrained, vocabulary
        self._decoding, self._device = decoding, device_of(agents)
        self._surprisal = agents.surprisal.tolist()
        self._operators = [op for op in Operator if op in trained and op in decoding.operators]
        if not set(self._operators) - {Operator.SKIP}:
            raise RestyleError(
                f"PTO cannot edit with the operators {', '.join(decoding.operators)}: "
                f"it was trained with {', '.join(trained)}"
            )

    def style_logits(self, sentences: Sequence[Words]) -> Tensor:
        if not sentences:
            return torch.empty(0, self._agents.pointer.output.out_features)
        return self._agents.pointer.logits([self._vocabulary.encode(words) for words in sentences]).cpu()

    @torch.no_grad()
    def rewrite(self, requests: Sequence[Request], strength: float) -> list[Draft]:
        decoding = self._decoding.at(strength)
        revisions = [Revision(request, self._vocabulary) for request in requests]
        # Sentences of like length go together, since the networks read one length at a time.
        queue = sorted(revisions, key=lambda revision: len(revision.request.words))
        for first in range(0, len(queue), _SENTENCES_AT_A_TIME):
            active = queue[first : first + _SENTENCES_AT_A_TIME]
            for _ in range(decoding.steps):
                if not (active := self._unfinished(active, decoding)):
                    break
                self._step(active, decoding)
        return [revision.draft() for revision in revisions]

    def _unfinished(self, revisions: Sequence[Revision], decoding: Decoding) -> list[Revision]:
        """Those whose unmasked words still show another style, or that do not yet read as the target."""
        targets = torch.tensor([revision.request.target for revision in revisions], device=self._device)
        masked = self._pretrained.stop.logits([revision.masked_ids for revision in revisions])
        whole = self._agents.pointer.logits([revision.ids for revision in revisions])
        going = rival_probability(masked, targets) > decoding.p_stop
        going |= 1 - rival_probability(whole, targets) < decoding.p_target
        return [
            revision
            for revision, go in zip(revisions, going.tolist(), strict=True)
            if go and revision.options
        ]

    def _step(self, revisions: Sequence[Revision], decoding: Decoding) -> None:
        attentions = self._attend(revisions)
        positions = [max(r.options, key=mu.__getitem__) for r, mu in zip(revisions, attentions, strict=True)]
        choices = self._candidates(revisions, positions, decoding.words)
        self._score_style([candidate for choice in choices for candidate in choice])
        for choice in choices:
            for candidate in choice:
                operation = candidate.operation
                if operation.end > operation.start and operation.operator is not Operator.REP:
                    candidate.loss = self._surprisal[operation.ids[operation.start]]
            choice.sort(key=lambda candidate: -candidate.promise(decoding))
            choice[decoding.shortlist :] = [
                c for c in choice[decoding.shortlist :] if c.operation.operator is Operator.SKIP
            ]
        self._score_fluency([candidate for choice in choices for candidate in choice])
        for revision, choice, mu in zip(revisions, choices, attentions, strict=True):
            best = max(choice, key=lambda candidate: candidate.criterion(decoding))
            reason = f"attention {mu[best.operation.position]:.2f}"
            revision.apply(best.operation, best.word, decoding.window, reason)

    def _attend(self, revisions: Sequence[Revision]) -> list[list[float]]:
        """mu(i|x) for each sentence. The pointer reads the words themselves, never the masked copy."""
        sentences = [revision.ids for revision in revisions]
        attentions = {}
        for group in by_length(sentences, _SENTENCES_AT_A_TIME):
            _, attention = self._agents.pointer(
                torch.tensor([sentences[n] for n in group], device=self._device)
            )
            attentions.update(zip(group, attention.exp().tolist(), strict=True))
        return [attentions[n] for n in range(len(sentences))]

    def _candidates(
        self, revisions: Sequence[Revision], positions: Sequence[int], words: int
    ) -> list[list[Candidate]]:
        """For each sentence, every operator that is allowed at its position, with its likeliest words."""
        allowed = []
        for revision, position in zip(revisions, positions, strict=True):
            skip = Operation(revision.ids, Operator.SKIP, position, revision.request.target)
            operations = (skip._replace(operator=operator) for operator in self._operators)
            allowed.append([operation for operation in operations if revision.allows(operation)] or [skip])
        writes = [operation for own in allowed for operation in own if operation.operator in WRITERS]
        proposals = iter(self._likeliest_words(writes, words))
        return [
            [
                candidate
                for operation in own
                for candidate in (
                    next(proposals) if operation.operator in WRITERS else [Candidate(operation)]
                )
            ]
            for own in allowed
        ]

    def _likeliest_words(self, writes: Sequence[Operation], count: int) -> list[list[Candidate]]:
        if not writes:
            return []
        scores, words = (policy := self._agents.operators(writes)).topk(min(count, policy.shape[1]))
        return [
            [
                Candidate(write, word, score)
                for word, score in zip(*best, strict=True)
                if score > FORBIDDEN / 2
            ]
            for write, *best in zip(writes, words.tolist(), scores.tolist(), strict=True)
        ]

    def _score_style(self, candidates: Sequence[Candidate]) -> None:
        styles = self._agents.pointer.logits([candidate.ids for candidate in candidates]).log_softmax(1)
        for candidate, row in zip(candidates, styles.tolist(), strict=True):
            candidate.log_style = row[candidate.operation.style]

    def _score_fluency(self, candidates: Sequence[Candidate]) -> None:
        sentences, styles = [c.ids for c in candidates], [c.operation.style for c in candidates]
        forward = self._pretrained.forward_lm.score(sentences, styles)
        backward = self._pretrained.backward_lm.score(sentences, styles)
        for candidate, score in zip(candidates, ((forward + backward) / 2).tolist(), strict=True):
            candidate.log_fluency = score
