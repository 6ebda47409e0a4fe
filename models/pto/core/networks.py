"""The two agents. N: operations, T: words, V: vocabulary, E: embedding."""

import copy
from collections import defaultdict
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from restyle.models.common.batching import by_length, device_of
from restyle.models.common.classifier import AttentionClassifier
from restyle.models.common.vocabulary import PAD
from restyle.models.pto.core.config import Config
from restyle.models.pto.core.operations import WRITERS, Operation, Operator

# Finite, so that a vocabulary with nothing to write still gives numbers.
FORBIDDEN = -1e9


class WordGenerator(nn.Module):
    """Eq. 2, with W as the product of the word embeddings and a projection for each style and operator."""

    def __init__(self, config: Config, words: int, styles: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words, config.embedding)
        self.style = nn.Embedding(styles, config.embedding)
        nn.init.normal_(self.embedding.weight, std=0.3)
        nn.init.normal_(self.style.weight, std=0.3)
        self.encoder = nn.LSTM(config.embedding, config.hidden, batch_first=True, bidirectional=True)
        self.projections = nn.Linear(2 * config.hidden, styles * len(WRITERS) * config.embedding)
        self.bias = nn.Parameter(torch.zeros(words))

    def forward(self, operations: Sequence[Operation]) -> Tensor:
        """Word logits [N, V]."""
        device = device_of(self)
        groups = list(by_length([operation.ids for operation in operations], 512))
        states = torch.cat([self._states([operations[row] for row in group]) for group in groups])
        states = states[torch.tensor([row for group in groups for row in group], device=device).argsort()]
        heads = torch.tensor([_head(operation) for operation in operations], device=device)
        projected = self.projections(states).view(len(states), -1, self.embedding.embedding_dim)
        queries = projected[torch.arange(len(states), device=device), heads]
        return nn.functional.linear(queries, self.embedding.weight, self.bias)

    def _states(self, operations: Sequence[Operation]) -> Tensor:
        """h_i for operations on sentences of one length."""
        sentences, _, positions, styles = zip(*operations, strict=True)
        ids, at, style = (torch.tensor(x, device=device_of(self)) for x in (sentences, positions, styles))
        states, _ = self.encoder(self.embedding(ids) + self.style(style)[:, None])
        return states[torch.arange(len(ids), device=ids.device), at]


class Operators(nn.Module):
    """The low-level agent: one generator for everything, or one for each style and writing operator."""

    writable: Tensor

    def __init__(self, config: Config, writable: Tensor, styles: int) -> None:
        super().__init__()
        count = styles * len(WRITERS) if config.separate else 1
        self.generators = nn.ModuleList(WordGenerator(config, len(writable), styles) for _ in range(count))
        self.register_buffer("writable", writable, persistent=False)

    def forward(self, operations: Sequence[Operation]) -> Tensor:
        """log M(w|x, i), [N, V], for operations that write a word."""
        rows = defaultdict(list)
        for row, operation in enumerate(operations):
            rows[_head(operation) % len(self.generators)].append(row)
        parts = [self.generators[owner]([operations[row] for row in own]) for owner, own in rows.items()]
        if len(parts) == 1:
            return self.normalise(parts[0], operations)
        order = torch.tensor([row for own in rows.values() for row in own], device=device_of(self))
        return self.normalise(torch.cat(parts)[order.argsort()], operations)

    def normalise(self, logits: Tensor, operations: Sequence[Operation]) -> Tensor:
        """Log-probabilities over the writable words, without the one that Rep is replacing."""
        replaced = [o.ids[o.position] if o.operator is Operator.REP else PAD for o in operations]
        logits = logits + FORBIDDEN * ~self.writable
        return logits.scatter_(
            1, torch.tensor(replaced, device=logits.device)[:, None], FORBIDDEN
        ).log_softmax(1)


class Agents(nn.Module):
    """All that PTO trains. The pointer starts as a copy of the pretrained classifier."""

    surprisal: Tensor  # [V], -log of each word's share of the corpus

    def __init__(self, config: Config, classifier: AttentionClassifier, writable: Tensor) -> None:
        super().__init__()
        self.pointer = copy.deepcopy(classifier).requires_grad_()
        self.operators = Operators(config, writable, classifier.output.out_features)
        self.register_buffer("surprisal", torch.zeros(len(writable)))


def _head(operation: Operation) -> int:
    return operation.style * len(WRITERS) + WRITERS.index(operation.operator)
