"""One training step (Algorithm 1). B: sentences, T: words, N: operations, K: samples, V: vocabulary."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from restyle.models.pto import rewards
from restyle.models.pto.config import Config
from restyle.models.pto.model import Agents
from restyle.models.pto.operations import DELETERS, INSERTERS, WRITERS, Operation, Operator
from restyle.models.pto.selection import LearnedSelection, fixed_odds
from restyle.models.pto.states import last_states
from restyle.nn.batching import device_of
from restyle.nn.language_model import LanguageModel
from restyle.nn.pretraining import Pretrained
from restyle.nn.vocabulary import BOS

Named = dict[str, Tensor]
Undo = tuple[Operation, int]  # an operation, and the word that it should write


@dataclass(frozen=True)
class Step:
    """The objectives of a batch: word ids [B, T] and their styles [B]."""

    config: Config
    agents: Agents
    pretrained: Pretrained
    selection: LearnedSelection | None = None

    def policy(self, ids: Tensor, sources: Tensor) -> tuple[Named, Named]:
        """The losses to minimise, and mean rewards to log."""
        config = self.config
        logits, attention = self.agents.pointer(ids)
        before = logits.detach().softmax(1)
        operations = self.sample_operations(ids, sources, attention, config.operators)
        losses = {"classification": nn.functional.cross_entropy(logits, sources)}  # Eq. 6
        parts: Named = {}
        gains, earned = before.new_zeros(2, len(ids))
        reconstructions = []

        if rows := _rows(operations, DELETERS):
            deletions = [operations[row] for row in rows]
            gains[rows] = self._gains(deletions, None, before[rows])[:, 0]
            earned[rows] = rewards.scaled(config.rewards.confidence, gains[rows])  # it writes no word
            reconstructions.append(self._reconstruction(self.undos(deletions, None, sources[rows])))

        if rows := _rows(operations, WRITERS):
            writes = [operations[row] for row in rows]
            policy = self.agents.operators(writes)
            words = _draw(policy, config.samples)
            gain = self._gains(writes, words, before[rows])
            gains[rows] = gain.mean(1)
            parts, reconstruction = self._word_rewards(writes, words, gain, sources[rows])
            reconstructions.append(reconstruction)
            total = torch.stack(list(parts.values())).sum(0)  # Eq. 10
            earned[rows] = total.mean(1)
            losses["operators"] = rewards.policy_loss(rewards.advantages(total), policy.gather(1, words))

        pointed = attention[range(len(ids)), [operation.position for operation in operations]]
        losses["pointer"] = rewards.policy_loss(
            rewards.pointer_reward(config.rewards.pointer, gains), pointed
        )
        if config.reconstruction_loss and any(map(len, reconstructions)):
            losses["reconstruction"] = config.reconstruction_loss * torch.cat(reconstructions).mean()
        if self.selection:
            losses["selection"], shares = self.selection.objective(operations, earned)
            parts |= shares
        return losses, {name: part.mean() for name, part in (parts | {"confidence gain": gains}).items()}

    def warm_start(self, ids: Tensor, sources: Tensor) -> Named:
        """Eq. 7 alone. The language models stand in for Rep, which has not learnt anything yet."""
        with torch.no_grad():
            _, attention = self.agents.pointer(ids)
        operations = self.sample_operations(ids, sources, attention, undoable_operators(self.config))
        rows = _rows(operations, DELETERS)
        undos = self.undos([operations[row] for row in rows], None, sources[rows])
        if rows := _rows(operations, [Operator.REP]):
            replacements = [operations[row] for row in rows]
            undos += self.undos(replacements, self._propose(replacements), sources[rows])
        return {"reconstruction": self._reconstruction(undos).mean()} if undos else {}

    def sample_operations(
        self, ids: Tensor, sources: Tensor, attention: Tensor, operators: Sequence[Operator]
    ) -> list[Operation]:
        """For each sentence, another style, a position from mu and an operator that is possible there."""
        styles = self.agents.pointer.output.out_features
        targets = (sources + torch.randint_like(sources, 1, styles)) % styles
        positions = (attention.detach() / self.config.temperature).softmax(1).multinomial(1)[:, 0]
        rows = zip(ids.tolist(), positions.tolist(), targets.tolist(), strict=True)
        places = [Operation(sentence, Operator.SKIP, position, target) for sentence, position, target in rows]
        odds = self.selection(places).exp() if self.selection else fixed_odds(self.config, places, operators)
        chosen = ((*operators, Operator.SKIP)[column] for column in odds.multinomial(1)[:, 0].tolist())
        return [place._replace(operator=operator) for place, operator in zip(places, chosen, strict=True)]

    def undos(self, operations: Sequence[Operation], words: Tensor | None, sources: Tensor) -> list[Undo]:
        """Self-supervised examples (Table 2): one for each deletion, or each of Rep's `words` [N, K]."""
        coins = torch.randint(2, (len(operations),)).tolist()
        undos = []
        samples = _samples(operations, words)
        for operation, sampled, source, coin in zip(
            operations, samples, sources.tolist(), coins, strict=True
        ):
            for word in sampled:
                ways = [
                    way for way in operation.inverses(word, source) if way.operator in self.config.operators
                ]
                if ways and operation.removed in self.agents.operators.writable:
                    undos.append((ways[coin % len(ways)], operation.ids[operation.start]))
        return undos

    @torch.no_grad()
    def fluency(self, operations: Sequence[Operation], words: Tensor) -> list[Tensor]:
        """Log-probabilities [N, K] of the new words given those before them, and given those after."""
        return [
            model.output.log_prob_of(states.repeat_interleave(words.shape[1], 0), words.flatten()).view_as(
                words
            )
            for model, states in self._contexts(operations)
        ]

    def _word_rewards(
        self, writes: Sequence[Operation], words: Tensor, gain: Tensor, sources: Tensor
    ) -> tuple[Named, Tensor]:
        """The three rewards [N, K] of the sampled words, and each replacement's reconstruction loss."""
        weights, writable = self.config.rewards, self.agents.operators.writable
        inserts = torch.tensor([write.operator in INSERTERS for write in writes], device=words.device)
        rows = [row for row, write in enumerate(writes) if write.removed in writable]
        undos = self.undos([writes[row] for row in rows], words[rows], sources[rows])
        loss = self._reconstruction(undos).view(len(rows), words.shape[1])
        reconstruction = torch.zeros_like(gain)
        reconstruction[rows] = rewards.reconstruction_reward(weights.reconstruction, loss.detach())
        parts = {
            "confidence reward": rewards.confidence_reward(weights.confidence, gain, inserts),
            "language reward": rewards.language_reward(weights.language, *self.fluency(writes, words)),
            "reconstruction reward": reconstruction,
        }
        return parts, loss.mean(1)

    def _reconstruction(self, undos: Sequence[Undo]) -> Tensor:
        """Eq. 7, for each example."""
        words = torch.tensor([word for _, word in undos], device=device_of(self.agents))
        if not undos or not (self.config.reconstruction_loss or self.config.rewards.reconstruction.weight):
            return torch.zeros(len(undos), device=words.device)
        policy = self.agents.operators([operation for operation, _ in undos])
        return nn.functional.nll_loss(policy, words, reduction="none")

    def _gains(self, operations: Sequence[Operation], words: Tensor | None, before: Tensor) -> Tensor:
        samples = zip(operations, _samples(operations, words), strict=True)
        operated = [operation.apply(word) for operation, sampled in samples for word in sampled]
        after = self.agents.pointer.logits(operated).softmax(1).unflatten(0, (len(operations), -1))
        targets = torch.tensor([operation.style for operation in operations], device=before.device)
        return rewards.confidence_gain(before, after, targets)

    @torch.no_grad()
    def _propose(self, replacements: Sequence[Operation]) -> Tensor:
        """[N, 1] words that fit both sides in the target style, and are used like the word they replace."""
        size = self.config.vocabulary
        fit = sum(model.output.log_prob(states)[:, :size] for model, states in self._contexts(replacements))
        vectors = nn.functional.normalize(self.pretrained.forward_lm.embedding.weight)
        likeness = vectors[[r.ids[r.position] for r in replacements]] @ vectors[:size].T
        # Each direction holds the word's frequency, so it is taken out once.
        logits = fit + self.agents.surprisal[:size] + self.config.likeness * likeness
        return _draw(self.agents.operators.normalise(logits, replacements), 1)

    def _contexts(self, operations: Sequence[Operation]) -> list[tuple[LanguageModel, Tensor]]:
        """Each language model, with its states on reaching the operated spans from its side."""
        before = [(o.style, (BOS, *o.ids[: o.start])) for o in operations]
        after = [(o.style, (BOS, *o.ids[o.end :][::-1])) for o in operations]
        return [
            (model, last_states(model.lstm.all_weights[0], model.embedding, model.style, readings))
            for model, readings in (
                (self.pretrained.forward_lm, before),
                (self.pretrained.backward_lm, after),
            )
        ]


def undoable_operators(config: Config) -> list[Operator]:
    """The operators whose damage the configured ones can learn to undo."""
    deleters = DELETERS if set(INSERTERS) & set(config.operators) else ()
    return [*deleters, *([Operator.REP] if Operator.REP in config.operators else [])]


def _draw(log_probabilities: Tensor, count: int) -> Tensor:
    """[N, count] words, by inverting the distribution: `multinomial` draws a number for every word."""
    cumulative = log_probabilities.detach().exp().cumsum(1)
    draws = 1 - torch.rand(len(cumulative), count, device=cumulative.device)
    return torch.searchsorted(cumulative, draws * cumulative[:, -1:])


def _samples(operations: Sequence[Operation], words: Tensor | None) -> Sequence[Sequence[int | None]]:
    """Each operation's words. A deletion has one sample, with no word."""
    return [[None]] * len(operations) if words is None else words.tolist()


def _rows(operations: Sequence[Operation], operators: Collection[Operator]) -> list[int]:
    return [row for row, operation in enumerate(operations) if operation.operator in operators]
