"""The two agents. N: operations, V: the commonest words, which the operators choose from."""

import copy
from collections import defaultdict
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from restyle.models.pto.config import Sizes
from restyle.models.pto.operations import WRITERS, Operation
from restyle.models.pto.states import last_states
from restyle.nn.batching import device_of
from restyle.nn.classifier import AttentionClassifier
from restyle.nn.vocabulary import PAD

# Finite, so that a vocabulary with nothing to write still gives numbers.
_FORBIDDEN = -1e9


class WordGenerator(nn.Module):
    """Eq. 2. If `tied`, W is the word embeddings times a projection for each style and operator."""

    def __init__(self, sizes: Sizes, words: int, styles: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words, sizes.embedding)
        self.style = nn.Embedding(styles, sizes.embedding)
        nn.init.normal_(self.embedding.weight, std=0.3)
        nn.init.normal_(self.style.weight, std=0.3)
        self.encoder = nn.LSTM(sizes.embedding, sizes.hidden, batch_first=True, bidirectional=True)
        self.tied, written = sizes.tied, min(words, sizes.vocabulary)
        if sizes.tied:
            self.projections = nn.Linear(2 * sizes.hidden, styles * len(WRITERS) * sizes.embedding)
            self.bias = nn.Parameter(torch.zeros(written))
        else:
            self.output = nn.Linear(2 * sizes.hidden, written, bias=False)

    def forward(self, operations: Sequence[Operation]) -> Tensor:
        """Word logits [N, V]."""
        if not self.tied:
            return self.output(self.states(operations))
        heads = torch.tensor([_head(operation) for operation in operations], device=device_of(self))
        projected = self.projections(self.states(operations)).unflatten(1, (-1, self.embedding.embedding_dim))
        queries = projected[range(len(operations)), heads]
        return nn.functional.linear(queries, self.embedding.weight[: len(self.bias)], self.bias)

    def states(self, operations: Sequence[Operation]) -> Tensor:
        """The BiLSTM's h_i. Each direction stops at the position."""
        rightwards = [(style, ids[: position + 1]) for ids, _, position, style in operations]
        leftwards = [(style, ids[position:][::-1]) for ids, _, position, style in operations]
        directions = zip(self.encoder.all_weights, (rightwards, leftwards), strict=True)
        return torch.cat([last_states(w, self.embedding, self.style, read) for w, read in directions], 1)


class Operators(nn.Module):
    """The low-level agent: one generator for everything, or one for each style and writing operator."""

    forbidden: Tensor

    def __init__(self, sizes: Sizes, writable: Tensor, styles: int) -> None:
        super().__init__()
        count = styles * len(WRITERS) if sizes.separate or not sizes.tied else 1
        self.generators = nn.ModuleList(WordGenerator(sizes, len(writable), styles) for _ in range(count))
        self.register_buffer("forbidden", _FORBIDDEN * ~writable[: sizes.vocabulary], persistent=False)
        self.writable = frozenset(writable[: sizes.vocabulary].nonzero()[:, 0].tolist())

    def forward(self, operations: Sequence[Operation]) -> Tensor:
        """log M(w|x, i), [N, V], for operations that write a word."""
        rows = defaultdict(list)
        for row, operation in enumerate(operations):
            rows[_head(operation) % len(self.generators)].append(row)
        parts = [self.generators[index]([operations[row] for row in group]) for index, group in rows.items()]
        if len(parts) == 1:
            return self.normalise(parts[0], operations)
        order = torch.tensor([row for group in rows.values() for row in group], device=device_of(self))
        return self.normalise(torch.cat(parts)[order.argsort()], operations)

    def normalise(self, logits: Tensor, operations: Sequence[Operation]) -> Tensor:
        """Log-probabilities over the writable words, without the one that Rep is replacing."""
        replaced = [o.removed if o.removed in self.writable else PAD for o in operations]
        logits = logits[:, : len(self.forbidden)] + self.forbidden
        logits.scatter_(1, torch.tensor(replaced, device=logits.device)[:, None], _FORBIDDEN)
        return logits.log_softmax(1)


class Agents(nn.Module):
    """All that PTO trains. The pointer starts as a copy of the pretrained classifier."""

    surprisal: Tensor  # -log of each word's share of the corpus

    def __init__(self, sizes: Sizes, classifier: AttentionClassifier, writable: Tensor) -> None:
        super().__init__()
        self.pointer = copy.deepcopy(classifier).requires_grad_()
        self.operators = Operators(sizes, writable, classifier.output.out_features)
        self.register_buffer("surprisal", torch.zeros(len(writable)))


def _head(operation: Operation) -> int:
    return operation.style * len(WRITERS) + WRITERS.index(operation.operator)
