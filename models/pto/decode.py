"""Masked multi-step inference (Algorithm 2), with all sentences of a batch taking each step together."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from restyle.artifacts.disk import read_json
from restyle.artifacts.tensors import read_tensors
from restyle.errors import RestyleError
from restyle.models.pto.config import Config, Sizes
from restyle.models.pto.criterion import (
    CandidateOperation,
    content_cost,
    fluency_gains,
    fluency_per_word,
    rival_probability,
    shortlist,
)
from restyle.models.pto.files import DESCRIPTION, FORMAT, NETWORKS, saved_networks
from restyle.models.pto.method import Decoding
from restyle.models.pto.model import Agents
from restyle.models.pto.operations import WRITERS, Operation, Operator
from restyle.models.pto.revision import Revision
from restyle.nn.batching import by_length, device_of
from restyle.nn.config import ClassifierConfig, LanguageModelConfig, PretrainConfig
from restyle.nn.pretraining import Pretrained
from restyle.nn.vocabulary import UNK, Vocabulary
from restyle.rewriting.words.adapter import WordAdapter
from restyle.text.words import Draft, Request, Words

_SENTENCES_AT_A_TIME = 256

Pointed = tuple[Revision, int, float]  # with the chosen position and the pointer's attention to it


def load(folder: Path, decoding: Decoding, device: torch.device) -> WordAdapter:
    return WordAdapter(load_editor(folder, decoding, device))


def load_editor(folder: Path, decoding: Decoding, device: torch.device) -> "PointThenOperate":
    description = read_json(folder / DESCRIPTION)
    if description["format"] > FORMAT:
        raise RestyleError(f"{folder} has PTO format {description['format']}, which needs a newer restyle")
    vocabulary = Vocabulary(description["words"])
    pretrained = Pretrained(
        _shared_config(description["shared"]), len(vocabulary), description["styles"], Config.needs
    )
    agents = Agents(Sizes(**description["sizes"]), pretrained.classifier, vocabulary.writable())
    networks = saved_networks(agents, pretrained)
    networks.load_state_dict(read_tensors(folder / NETWORKS))
    networks.to(device).eval().requires_grad_(False)
    return PointThenOperate(
        agents, pretrained, vocabulary, [*map(Operator, description["operators"])], decoding
    )


def _shared_config(sizes: dict[str, Any]) -> PretrainConfig:
    """Enough of the shared networks' settings to build them."""
    return PretrainConfig.model_construct(
        forward=LanguageModelConfig.model_construct(**sizes["forward"], dropout=0.0),
        backward=LanguageModelConfig.model_construct(**sizes["backward"], dropout=0.0),
        classifier=ClassifierConfig.model_construct(**sizes["classifier"]),
        stop=ClassifierConfig.model_construct(**sizes["stop"]),
    )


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
        # Sentences of like length go together, since the classifiers read one length at a time.
        queue = sorted(revisions, key=lambda revision: len(revision.request.words))
        for first in range(0, len(queue), _SENTENCES_AT_A_TIME):
            active = queue[first : first + _SENTENCES_AT_A_TIME]
            for _ in range(decoding.steps):
                if not (pointed := self._point(active, decoding)):
                    break
                self._operate(pointed, decoding)
                active = [revision for revision, _, _ in pointed]
        return [revision.draft() for revision in revisions]

    def _point(self, revisions: Sequence[Revision], decoding: Decoding) -> list[Pointed]:
        """The best unmasked position of each sentence that is not finished (lines 3 to 5).

        Only the stop classifier reads the masked copy. The pointer reads the words themselves.
        """
        pointed = []
        for rows in by_length([revision.ids for revision in revisions], _SENTENCES_AT_A_TIME):
            group = [revisions[row] for row in rows]
            targets = self._tensor([revision.request.target for revision in group])
            whole, attention = self._agents.pointer(self._tensor([revision.ids for revision in group]))
            unfinished = 1 - rival_probability(whole, targets) < decoding.p_target
            if (rest := ~unfinished).any():
                masked, _ = self._pretrained.stop(self._tensor([r.masked_ids for r in group])[rest])
                unfinished[rest] = rival_probability(masked, targets[rest]) > decoding.p_stop
            for revision, going, mu in zip(group, unfinished.tolist(), attention.tolist(), strict=True):
                if going and (options := revision.options):
                    position = max(options, key=mu.__getitem__)
                    pointed.append((revision, position, math.exp(mu[position])))
        return pointed

    def _operate(self, pointed: Sequence[Pointed], decoding: Decoding) -> None:
        """Apply each sentence's best operator (lines 6 to 8)."""
        choices = self._candidates(pointed, decoding.words)
        candidates = [candidate for choice in choices for candidate in choice]
        self._score_style(candidates)
        self._score_content([c for c in candidates if c.operation.removed is not None])
        choices = [shortlist(choice, decoding) for choice in choices]
        contested = [candidate for choice in choices if len(choice) > 1 for candidate in choice]
        self._score_fluency(contested, decoding)
        for (revision, _, attention), choice in zip(pointed, choices, strict=True):
            best = max(choice, key=lambda candidate: candidate.criterion(decoding))
            reason = f"attention {attention:.0%}, then {math.exp(best.log_style):.0%} in the target style"
            revision.apply(best.operation, best.word, decoding.window, reason)

    def _candidates(self, pointed: Sequence[Pointed], words: int) -> list[list[CandidateOperation]]:
        """For each sentence, every operator that is allowed at its position, with its likeliest words."""
        allowed = []
        for revision, position, _ in pointed:
            skip = Operation(revision.ids, Operator.SKIP, position, revision.request.target)
            every = (skip._replace(operator=operator) for operator in self._operators)
            allowed.append((skip, list(filter(revision.allows, every))))
        writes = [
            operation
            for _, operations in allowed
            for operation in operations
            if operation.operator in WRITERS
        ]
        proposals = iter(self._likeliest_words(writes, words))
        choices = []
        for skip, operations in allowed:
            # Two operators can give one sentence. Keeping both would leave the choice to rounding errors.
            distinct: dict[tuple[int, ...], CandidateOperation] = {}
            for operation in operations:
                options = (
                    next(proposals) if operation.operator in WRITERS else [CandidateOperation(operation)]
                )
                for candidate in options:
                    distinct.setdefault(candidate.ids, candidate)
            choices.append(list(distinct.values()) or [CandidateOperation(skip)])
        return choices

    def _likeliest_words(self, writes: Sequence[Operation], count: int) -> list[list[CandidateOperation]]:
        if not writes:
            return []
        policy = self._agents.operators(writes)
        scores, words = policy.topk(min(count, policy.shape[1]))
        writable = self._agents.operators.writable
        return [
            [
                CandidateOperation(write, w, score)
                for w, score in zip(*best, strict=True)
                if w in writable and w != write.removed
            ]
            for write, *best in zip(writes, words.tolist(), scores.tolist(), strict=True)
        ]

    def _score_style(self, candidates: Sequence[CandidateOperation]) -> None:
        styles = self._agents.pointer.logits([candidate.ids for candidate in candidates]).log_softmax(1)
        for candidate, row in zip(candidates, styles.tolist(), strict=True):
            candidate.log_style = row[candidate.operation.style]

    def _score_content(self, removals: Sequence[CandidateOperation]) -> None:
        """Only the stop classifier is used to reading a word amid unknown ones, so it judges the word."""
        keys = [(candidate.operation.removed, candidate.operation.style) for candidate in removals]
        if not (distinct := list(dict.fromkeys(keys))):
            return
        words, targets = self._tensor(distinct).T
        logits, _ = self._pretrained.stop(torch.nn.functional.pad(words[:, None], (1, 1), value=UNK))
        facts = torch.stack([self._agents.surprisal[words], rival_probability(logits, targets)], 1)
        facts_of = dict(zip(distinct, facts.tolist(), strict=True))
        for candidate, key in zip(removals, keys, strict=True):
            candidate.content = content_cost(*facts_of[key], deleted=candidate.word is None)

    def _score_fluency(self, candidates: Sequence[CandidateOperation], decoding: Decoding) -> None:
        forward, backward = (
            fluency_per_word(model, candidates)
            if decoding.per_word
            else fluency_gains(model, candidates, decoding.reach)
            for model in (self._pretrained.forward_lm, self._pretrained.backward_lm)
        )
        for candidate, *gains in zip(candidates, forward, backward, strict=True):
            candidate.fluency = sum(gains) / 2

    def _tensor(self, data: Sequence[object]) -> Tensor:
        return torch.tensor(data, device=self._device)
