"""The editor: reads a sentence once, then names its edits from left to right, each a span and a phrase.

B: batch, T: words, N: spans, K: hypotheses, P: phrases, H: hidden. Span `n` starts at word `n // WIDTHS` and
has `n % WIDTHS` words; choice N is "stop".
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad, relu

from restyle.models.graft.edits import MAX_SPAN, EditProblem, Edits
from restyle.nn.batching import device_of, padded, read_both_ways
from restyle.nn.classifier import AttentionClassifier
from restyle.nn.config import ClassifierConfig
from restyle.nn.lexicon import Lexicon, Sentence, WordFeatures
from restyle.nn.vocabulary import BOS, EOS

WIDTHS = MAX_SPAN + 1
NEVER = -1e9


class Editor(nn.Module):
    phrase_vectors: Tensor
    unsaid: Tensor

    def __init__(
        self, lexicon: Lexicon, corpus_words: int, phrases: Sequence[Sentence], embedding: int, hidden: int
    ) -> None:
        super().__init__()
        self.phrases, self.phrase_ids = phrases, {phrase: index for index, phrase in enumerate(phrases)}
        styles, known = lexicon.weights.shape[1], torch.cat([lexicon.vectors, lexicon.weights / 3], 1)
        self.words = WordFeatures(known, corpus_words, embedding)
        self.source, self.target = nn.Embedding(styles, embedding), nn.Embedding(styles, embedding)
        self.encoder = nn.LSTM(embedding, hidden, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(0.1)
        self.sides = nn.Linear(2 * hidden, 3 * hidden)  # a word as left neighbour, member and right neighbour
        self.member = nn.Linear(embedding, hidden, bias=False)
        self.width = nn.Embedding(WIDTHS, hidden)
        self.start = nn.Linear(2 * hidden, hidden)
        self.recur = nn.GRUCell(2 * hidden, hidden)
        self.look = nn.Linear(hidden, hidden)
        self.choose = nn.Linear(hidden, 1)
        self.stop = nn.Sequential(nn.Linear(hidden, hidden), nn.ReLU(), nn.Linear(hidden, 1))
        self.query = nn.Linear(2 * hidden, hidden)
        self.phrase = nn.Linear(hidden, len(phrases))
        self.phrase_projection = nn.Linear(known.shape[1], hidden, bias=False)
        for table in (self.source, self.target, self.width):
            nn.init.normal_(table.weight, std=0.1)
        ids = torch.tensor([phrase + (0,) * (MAX_SPAN - len(phrase)) for phrase in phrases])
        vectors = (known[ids] * (ids > 0)[:, :, None]).sum(1)
        self.register_buffer("phrase_vectors", vectors, persistent=False)
        # True where no training sentence of a style has the phrase, so that every edit has evidence.
        self.register_buffer("unsaid", torch.zeros(styles, len(phrases), dtype=torch.bool))

    def read(self, problems: Sequence[EditProblem]) -> tuple[Tensor, Tensor, Tensor]:
        """Spans [B, N, H], which of them are barred [B, N], and a state [B, H]. The longest comes first."""
        device, length = device_of(self), len(problems[0].sentence)
        ids, lengths = padded([(BOS, *problem.sentence, EOS) for problem in problems], device)
        source, target = torch.tensor([(p.source, p.target) for p in problems], device=device).T
        words = self.dropout(self.words(ids))
        inputs = words + (self.source(source) + self.target(target))[:, None]
        states, sentence = read_both_ways(self.encoder, inputs, None if self.training else lengths)
        left, member, right = self.sides(self.dropout(states)).chunk(3, 2)
        running = (member + self.member(words)).cumsum(1)
        spans = torch.stack(
            [
                left[:, :-1]
                + pad(right[:, 1:] + running[:, :-1], (0, 0, 0, width))[:, width:]
                - running[:, :-1]
                + self.width.weight[width]
                for width in range(WIDTHS)
            ],
            2,
        )
        free, _ = padded([[not w for w in p.locked or (False,) * len(p.sentence)] for p in problems], device)
        closed = pad(free == 0, (0, WIDTHS), value=True).unfold(1, MAX_SPAN, 1)[:, : length + 1].cumsum(2) > 0
        past_the_end = (torch.arange(length + 1) > lengths[:, None] - 2).to(device)
        barred = torch.cat([past_the_end[:, :, None], closed], 2)
        return spans.flatten(1, 2), barred.flatten(1), torch.tanh(self.start(sentence))

    def span_logits(self, spans: Tensor, barred: Tensor, state: Tensor, first: Tensor) -> Tensor:
        """[B, K, N + 1] for states [B, K, H], which may choose no span before `first` [B, K]."""
        logits = self.choose(relu(spans[:, None] + self.look(state)[:, :, None], inplace=True)).squeeze(3)
        passed = torch.arange(spans.shape[1], device=spans.device) < first[:, :, None]
        stop = self.stop(state).masked_fill((first == 0)[:, :, None], NEVER)  # at least one edit
        return torch.cat([logits.masked_fill(barred[:, None] | passed, NEVER), stop], 2)

    def phrase_logits(self, span: Tensor, state: Tensor, table: Tensor | None = None) -> Tensor:
        """[..., P] for a chosen span and the state, both [..., H]. `table` is `phrase_table()`."""
        query = self.dropout(relu(self.query(torch.cat([relu(span), state], -1))))
        if table is not None:
            return nn.functional.linear(query, table, self.phrase.bias)
        return self.phrase(query) + query @ self.phrase_projection.weight @ self.phrase_vectors.T

    def phrase_table(self) -> Tensor:
        return self.phrase.weight + self.phrase_projection(self.phrase_vectors)

    def advance(self, span: Tensor, phrase: Tensor, state: Tensor) -> Tensor:
        """The state [B, H] after putting phrases [B] in spans [B, H]."""
        written = self.phrase.weight[phrase] + self.phrase_projection(self.phrase_vectors[phrase])
        return self.recur(torch.cat([relu(span), written], 1), state)

    def losses(self, problems: Sequence[EditProblem], answers: Sequence[Edits]) -> dict[str, Tensor]:
        """Negative log-likelihood of the answers' spans, with the stop, and of their phrases, a sentence."""
        spans, barred, state = self.read(problems)
        device, stop = spans.device, spans.shape[1]
        rows = list(range(len(problems)))
        first = torch.zeros(len(rows), dtype=torch.long, device=device)
        span_loss, chosen = torch.zeros((), device=device), []
        for step in range(max(map(len, answers)) + 1):
            edits = [answers[row][step] if step < len(answers[row]) else None for row in rows]
            gold = torch.tensor(
                [e.start * WIDTHS + e.end - e.start if e else stop for e in edits], device=device
            )
            logits = self.span_logits(spans[rows], barred[rows], state[:, None], first[:, None])[:, 0]
            span_loss = span_loss + cross_entropy(logits, gold, reduction="sum")
            going = gold != stop
            rows, gold, state = [r for r, e in zip(rows, edits, strict=True) if e], gold[going], state[going]
            if rows:
                phrase = torch.tensor([self.phrase_ids[edit.new] for edit in edits if edit], device=device)
                span = spans[rows, gold]
                chosen.append((span, state, phrase))
                state, first = self.advance(span, phrase, state), first_span_after(gold)
        span, state, phrase = (torch.cat(parts) for parts in zip(*chosen, strict=True))
        phrase_loss = cross_entropy(self.phrase_logits(span, state), phrase, reduction="sum")
        return {"span loss": span_loss / len(problems), "phrase loss": phrase_loss / len(problems)}


def first_span_after(span: Tensor) -> Tensor:
    """The next edit may begin where this one ends, but not as an insertion."""
    return (span // WIDTHS + span % WIDTHS) * WIDTHS + 1


def build_style_classifier(
    config: ClassifierConfig, lexicon: Lexicon, corpus_words: int
) -> AttentionClassifier:
    """It reads words through the lexicon, and so knows more than the corpus."""
    classifier = AttentionClassifier(config, 1, lexicon.weights.shape[1])
    classifier.embedding = WordFeatures(lexicon.vectors, corpus_words, config.embedding)  # type: ignore[assignment]
    return classifier
