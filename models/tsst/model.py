"""The generator (Figure 2): the encoder, and a decoder that attends to the input and to its samples.

B: batch, W: hypotheses or steps, T: input words, K: samples, L: their words, D: encoder, H: decoder.
"""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn

from restyle.models.tsst.config import Architecture
from restyle.models.tsst.copying import CopyGate, CopySource, advance, offsets
from restyle.models.tsst.encoder import Encoder, final_states
from restyle.models.tsst.padding import trim, with_end
from restyle.models.tsst.slots import OUT_OF_REACH, Slots
from restyle.nn.vocabulary import BOS, EOS, PAD

EXTRA_WORDS = 4  # how much longer than its input an output may be


@dataclass(frozen=True)
class Memory:
    """All that the decoder looks at while it writes a batch."""

    source: Tensor  # [B, T + 1], with the end
    states: Tensor  # [B, T + 1, D]
    state_keys: Tensor
    samples: Tensor  # [B, K, 2 x attention]: U W_u
    sample_keys: Tensor
    style: Tensor | float  # [B, 1, embedding]
    query: Tensor  # [B, D]
    first: Tensor  # [B, 1, H]: the decoder's state before it has read a word
    copy_source: CopySource | None
    slots: Slots

    def allowed(self, writable: Tensor) -> Tensor:
        """[B, slots]: True for the `writable` [V] words and the input's own."""
        return writable[self.slots.words].scatter(1, self.slots.of(self.source), True)


class Step(NamedTuple):
    """The decoder after it has read `word`. Each is [B, W, ...]."""

    word: Tensor
    hidden: Tensor
    cell: Tensor
    cursor: Tensor
    context: Tensor  # c^h
    attention: Tensor  # over the samples


class Attention(nn.Module):
    """Additive attention (Eq. 6) over N values."""

    def __init__(self, query: int, value: int, size: int) -> None:
        super().__init__()
        self.query = nn.Linear(query, size, bias=False)  # W_d
        self.key = nn.Linear(value, size, bias=False)  # W_e
        self.energy = nn.Linear(size, 1, bias=False)  # v

    def forward(self, queries: Tensor, keys: Tensor, bias: Tensor | float = 0.0) -> Tensor:
        """The weights, [B, W, N]. `keys` is `self.key(values)`, which is the same at every step."""
        mixed = torch.tanh(self.query(queries)[:, :, None] + keys[:, None])
        return (self.energy(mixed).squeeze(3) + bias).softmax(2)


class Generator(nn.Module):
    def __init__(
        self,
        config: Architecture,
        words: int,
        styles: int,
        embedding: int,
        hidden: int,
        *,
        dropout: float = 0.0,
        sample_gradient: bool = True,
    ) -> None:
        super().__init__()
        encoded, value = 2 * config.encoder, 2 * config.attention
        self.dropout, self.sample_gradient = dropout, sample_gradient
        self.encoder = Encoder(words, embedding, config.encoder)
        self.end = nn.Parameter(torch.zeros(encoded))  # the state of the input's end
        self.style = nn.Embedding(styles, embedding) if config.style_embedding else None
        self.input_attention = Attention(hidden, encoded, config.attention)
        self.sample_attention = Attention(config.attention, value, config.attention)
        self.sample_query = nn.Linear(hidden, config.attention, bias=False)  # W_h
        self.sample_value = nn.Linear(encoded, value, bias=False)  # W_u
        self.decoder = nn.LSTMCell(embedding + encoded + value, hidden)
        self.output = nn.Linear(hidden, min(config.own_words, words) if config.copy_gate else words)
        self.bridge = nn.Linear(encoded, hidden) if config.bridge else None
        self.copy = (
            CopyGate(embedding, encoded, hidden, config.attention, config.affinity)
            if config.copy_gate
            else None
        )

    @property
    def _dropout(self) -> float:
        return self.dropout if self.training else 0.0

    def inner_matrices(self) -> list[nn.Parameter]:
        """The weights between hidden layers, as against vectors and the tables that have a row a word."""
        tables = self.encoder.embedding.weight, self.output.weight
        matrices = (weight for weight in self.parameters() if weight.dim() == 2 and min(weight.shape) > 1)
        return [matrix for matrix in matrices if all(matrix is not table for table in tables)]

    def sample_values(self, samples: Tensor) -> Tensor:
        """U W_u of Eq. 5 for padded sentences [N, L]: all that the attention over them sees."""
        with torch.set_grad_enabled(torch.is_grad_enabled() and self.sample_gradient):
            finals = self.encoder.finals(samples)
        return self.sample_value(finals)

    def read(self, ids: Tensor, samples: Tensor, styles: Tensor, values: Tensor | None = None) -> Memory:
        """Encode padded inputs [B, T], and their samples [B, K, L] of the styles [B] to be written.

        `values` are the `sample_values`, if they are at hand.
        """
        states = self.encoder(ids, self._dropout)
        query, source = self.encoder.query(ids, states), with_end(ids)
        first = states.new_zeros(len(ids), self.decoder.hidden_size)
        if self.bridge:
            first = self.bridge(final_states(ids, states)).tanh()
        states = torch.where((source == EOS)[:, :, None], self.end, nn.functional.pad(states, (0, 0, 0, 1)))
        if values is None:
            distinct, rows = samples.flatten(0, 1).unique(dim=0, return_inverse=True)
            values = self.sample_values(distinct).index_select(0, rows).unflatten(0, samples.shape[:2])
        copyable = torch.cat([source, samples.flatten(1)], 1) if self.copy else source[:, :0]
        return Memory(
            source=source,
            states=states,
            state_keys=self.input_attention.key(states),
            samples=values,
            sample_keys=self.sample_attention.key(values),
            style=self.style(styles)[:, None] if self.style else 0.0,
            query=query,
            first=first[:, None],
            copy_source=self.copy.read(source, states, samples, self.encoder) if self.copy else None,
            slots=Slots(self.output.out_features, copyable),
        )

    def start(self, memory: Memory) -> Step:
        """The step that predicts the first word."""
        zeros, cursor = torch.zeros_like(memory.first), torch.zeros_like(memory.source[:, :1])
        return self.step(memory, Step(cursor, memory.first, zeros, cursor, zeros, zeros), cursor + BOS)

    def step(self, memory: Memory, last: Step, word: Tensor, vector: Tensor | None = None) -> Step:
        """Eq. 4 and 5: read the words [B, W] just written. `vector` is their embedding, if it is at hand."""
        vector = (self.encoder.embedding(word) if vector is None else vector) + memory.style
        cursor, bias = last.cursor, torch.where(memory.source[:, None] == PAD, -torch.inf, 0.0)
        if self.copy:
            cursor, move = advance(memory.source, cursor, word)
            vector = vector + self.copy.move(move)
            bias = bias + self.copy.focus.expand(*word.shape, -1).gather(2, offsets(memory.source, cursor))
        context = self.input_attention(last.hidden, memory.state_keys, bias) @ memory.states
        attention = self.sample_attention(self.sample_query(last.hidden), memory.sample_keys)
        read = torch.cat([vector, context, attention @ memory.samples], 2)
        hidden, cell = self.decoder(read.flatten(0, 1), (last.hidden.flatten(0, 1), last.cell.flatten(0, 1)))
        return Step(word, hidden.view_as(last.hidden), cell.view_as(last.cell), cursor, context, attention)

    def predict(self, memory: Memory, step: Step) -> Tensor:
        """Eq. 4: the next word's probabilities, [B, W, slots]."""
        hidden = nn.functional.dropout(step.hidden, self._dropout)
        generated = self.output(hidden).softmax(2, torch.float32)
        if self.copy is None or memory.copy_source is None:
            return generated
        copied, new = self.copy.copied(memory.copy_source, memory.source, hidden, step.context, step.cursor)
        borrowed, unborrowed = self.copy.borrowed(
            memory.copy_source, hidden, step.word, step.cursor, step.attention
        )
        return memory.slots.merge(generated * (new * unborrowed), torch.cat([copied, new * borrowed], 2))

    def follow(self, memory: Memory, targets: Tensor, *, teacher_forcing: bool) -> Tensor:
        """Probabilities [B, T + 1, slots] for each place of the targets [B, T], and for their end."""
        steps = [self.start(memory)]
        if teacher_forcing:
            vectors = self.encoder.embedding(targets).split(1, 1)
            for word, vector in zip(targets.split(1, 1), vectors, strict=True):
                steps.append(self.step(memory, steps[-1], word, vector))
            return self.predict(memory, Step(*(torch.cat(parts, 1) for parts in zip(*steps, strict=True))))
        predicted = [self.predict(memory, steps[-1])]
        for _ in range(targets.shape[1]):
            steps.append(self.step(memory, steps[-1], choose(memory.slots, predicted[-1])))
            predicted.append(self.predict(memory, steps[-1]))
        return torch.cat(predicted, 1)

    def generate(
        self, memory: Memory, temperature: float = 0.0, allowed: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """Padded sentences [B, T'] of at least one word, and each word's distribution [B, T', slots]."""
        limits = (memory.source != PAD).sum(1, keepdim=True) - 1 + EXTRA_WORDS
        step, going = self.start(memory), limits > 0
        words, predicted = [], []
        for place in range(int(limits.max())):
            predicted.append(self.predict(memory, step))
            weights = predicted[-1] if allowed is None else predicted[-1] * allowed[:, None]
            word = choose(memory.slots, weights, temperature, may_end=place > 0)
            going = going & (word != EOS) & (place < limits)
            words.append(word.masked_fill(~going, PAD))
            if not going.any():
                break
            step = self.step(memory, step, word)
        ids = trim(torch.cat(words, 1))
        return ids, torch.cat(predicted[: ids.shape[1]], 1)


def choose(slots: Slots, probabilities: Tensor, temperature: float = 0.0, *, may_end: bool = False) -> Tensor:
    """Word ids [B, W]: the likeliest, or a sample when the temperature is above zero."""
    weights = probabilities.detach().clone()
    weights[:, :, [PAD, OUT_OF_REACH] if may_end else [PAD, OUT_OF_REACH, EOS]] = 0
    if not temperature:
        return slots.words.gather(1, weights.argmax(2))
    totals = (weights / weights.amax(2, keepdim=True)).pow(1 / temperature).cumsum(2)
    drawn = totals[:, :, -1:] * (1 - torch.rand_like(totals[:, :, -1:]))
    return slots.words.gather(1, torch.searchsorted(totals, drawn).squeeze(2))
