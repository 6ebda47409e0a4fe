"""The checker learns from real sentences, set against copies with one word replaced, added or dropped.

This is ELECTRA's task (Clark et al. 2020), with the errors of a rewriter: most new words carry a style.
"""

import random
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from restyle.nn.batching import Batches
from restyle.nn.corpus import Corpus
from restyle.nn.lexicon import Lexicon, Sentence, WordFeatures
from restyle.nn.loop import Run, minimise
from restyle.nn.vocabulary import BOS, EOS
from restyle.quality.network import EncoderNetwork
from restyle.quality.settings import CheckerConfig

_STYLED = 1.0  # log-odds
_WHOLE, _REPLACED, _ADDED = 0.35, 0.35, 0.18  # shares of the examples; in the rest a word is dropped
_ANY_WORD = 0.15  # of the new words


class Corrupter:
    def __init__(self, lexicon: Lexicon) -> None:
        styled = (lexicon.weights.amax(1) - lexicon.weights.amin(1) > _STYLED).numpy()
        counts = lexicon.counts.numpy()
        self._styled = styled.tolist()
        self._all = counts.cumsum()
        self._of_style = (counts * (styled if (counts * styled).any() else 1)).cumsum()

    def __call__(self, sentence: Sentence, length: int, draw: random.Random) -> tuple[Sentence, int | None]:
        """A copy of `length` words, one more or fewer at most, and the place of its error if it has one."""
        cumulative = self._all if draw.random() < _ANY_WORD else self._of_style
        new = int(np.searchsorted(cumulative, draw.random() * cumulative[-1], side="right"))
        styled = [place for place, word in enumerate(sentence) if self._styled[word]]
        place = draw.choice(styled) if styled and draw.random() < 0.6 else draw.randrange(len(sentence))
        if length > len(sentence):
            place = draw.randrange(len(sentence))
            return (*sentence[:place], new, *sentence[place:]), place
        if length < len(sentence):
            return sentence[:place] + sentence[place + 1 :], place
        if draw.random() < _WHOLE / (_WHOLE + _REPLACED) or new == sentence[place]:
            return sentence, None
        return (*sentence[:place], new, *sentence[place + 1 :]), place


def train_encoder(config: CheckerConfig, corpus: Corpus, lexicon: Lexicon, run: Run) -> EncoderNetwork:
    """Its embedding ends as a plain table, so that a saved checker needs no word vectors."""
    torch.manual_seed(run.seed_for("checker"))
    known = torch.cat([lexicon.vectors, lexicon.weights / 3], 1)
    words = WordFeatures(known, len(corpus.vocabulary), config.hidden)
    encoder = EncoderNetwork(words, config.hidden, len(corpus.styles)).to(run.device)
    train, corrupt = corpus.train, Corrupter(lexicon)
    rows, lengths = _examples([len(sentence) for sentence in train.words], run.seed_for("checker lengths"))
    batches = Batches(
        lengths, config.budget.batch, run.seed_for("checker"), [train.styles[row] for row in rows]
    )

    def losses(step: int) -> dict[str, Tensor]:
        draw, chosen = random.Random(run.seed_for("damage", step)), batches[step]
        corrupted = [corrupt(lexicon.encode(train.words[rows[i]]), lengths[i], draw) for i in chosen]
        ids = torch.tensor([(BOS, *sentence, EOS) for sentence, _ in corrupted], device=run.device)
        places = torch.tensor(
            [-1 if place is None else place + 1 for _, place in corrupted], device=run.device
        )
        styles = torch.tensor([train.styles[rows[i]] for i in chosen], device=run.device)
        error_logits, style_logits, _ = encoder(ids)
        errors = (torch.arange(ids.shape[1], device=run.device) == places[:, None]).float()
        style = nn.functional.cross_entropy(style_logits, styles, reduction="none")[places < 0]
        detection = nn.functional.binary_cross_entropy_with_logits(error_logits, errors, reduction="sum")
        return {
            "damage loss": detection / config.budget.batch,
            "style loss": style.sum() / (_WHOLE * config.budget.batch),
        }

    minimise(run, "checker", encoder, config.budget, len(train), losses)
    with torch.no_grad():
        encoder.embedding = nn.Embedding.from_pretrained(words(torch.arange(len(known), device=run.device)))
    return encoder


def _examples(lengths: Sequence[int], seed: int) -> tuple[list[int], list[int]]:
    """Rows, and their lengths once corrupted, so that a batch has one length. Each row comes four times."""
    rows = np.tile(np.arange(len(lengths)), 4)
    luck, before = np.random.default_rng(seed).random(len(rows)), np.asarray(lengths)[rows]
    change = (luck < _ADDED).astype(int) - ((luck > _WHOLE + _REPLACED + _ADDED) & (before > 3))
    return rows.tolist(), (before + change).tolist()
