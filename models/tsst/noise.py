"""Noise that disguises a sentence as another style, for the generator to undo.

A span of up to three words gives way to what real sentences of the other style have between the same
neighbours. B: batch, T: words, R: tries a sentence, C: possible swaps, V: vocabulary, S: styles.
"""

from itertools import chain

import numpy as np
import torch
from torch import Tensor, nn

from restyle.models.tsst.initialisation import count_words
from restyle.models.tsst.padding import pad, trim
from restyle.models.tsst.trigrams import Trigrams, extend_hash
from restyle.nn.corpus import Corpus
from restyle.nn.vocabulary import BOS, PAD

_SPAN = 3
_MARGIN = (BOS, BOS)  # stands between sentences, as wide as the widest context
_CONTEXT_BONUS = {2: 2.5, 1: 0.0, 0: -4.0}  # by the number of neighbours that match on each side
_MOST_WORDS = 3_500_000  # of the corpus, which bounds the table's memory
_TRIES, _MOST_SWAPS = 6, 4

# In log-odds of a style.
_STYLED = 2.0  # a word, or a swap, that counts
_ENOUGH = 6.0  # a swap that gains more is no better
_MOST_COST = 4.0


class Noise:
    def __init__(self, corpus: Corpus, style_weights: Tensor, seed: int) -> None:
        self._style_weights = style_weights
        counts = count_words(corpus).sum(1) + 1
        self._surprisal = -(counts / counts.sum()).log()
        # To add or remove a word costs most when it is rare and carries no style: that is content.
        strength = style_weights.amax(1) - style_weights.amin(1)
        self._costs = (0.55 * self._surprisal.clamp(max=7) - strength).clamp(min=1)
        self._costs[~corpus.vocabulary.writable()] = torch.inf
        self._costs[PAD] = self._surprisal[PAD] = 0

        train = corpus.train
        rows = np.random.default_rng(seed).permutation(len(train))
        lengths = np.array([len(train.ids[row]) + len(_MARGIN) for row in rows])
        rows = rows[lengths.cumsum() <= _MOST_WORDS]
        words = chain(*[chain.from_iterable((*_MARGIN, *train.ids[row]) for row in rows)], _MARGIN * _SPAN)
        self._text = torch.from_numpy(np.fromiter(words, np.int64))
        styles = torch.from_numpy(np.repeat(np.asarray(train.styles)[rows], lengths[: len(rows)]))
        self._trigrams = Trigrams(self._text[: len(styles)], styles, len(corpus.styles))
        self._keys, self._fillers = self._tabulate(styles)

    def __call__(self, ids: Tensor, styles: Tensor, disguises: Tensor) -> tuple[Tensor, Tensor]:
        """Sentences [B, T] of `styles` as padded ones of `disguises`, and how good each disguise is, [B]."""
        device, (ids, styles, disguises) = ids.device, (part.cpu() for part in (ids, styles, disguises))
        sentences, costs = self._swap(ids, styles, disguises)
        tries = pad(sentences)
        source, target = (labels.repeat_interleave(_TRIES)[:, None] for labels in (styles, disguises))
        odds = (self._style_weights[tries, target] - self._style_weights[tries, source]).sum(1)
        scores = self._fit(tries, target[:, 0]) + 4 * nn.functional.logsigmoid(odds - 1) - 0.7 * costs
        best, place = scores.view(-1, _TRIES).max(1)
        chosen = trim(tries[place + _TRIES * torch.arange(len(ids))])
        return chosen.to(device), (best - self._fit(ids, disguises)).to(device)

    def _fit(self, ids: Tensor, styles: Tensor) -> Tensor:
        """Fluency that partly forgives rare words, or only the commonest styled ones would ever be seen."""
        return self._trigrams.score(ids, styles) + 0.6 * self._surprisal[ids].sum(1)

    def _tabulate(self, styles: Tensor) -> tuple[Tensor, Tensor]:
        """Every cheap span of the text, as `start x (_SPAN + 1) + length`, sorted by style and context."""
        text, keys, fillers = self._text, [], []
        places = torch.arange(len(_MARGIN), len(styles))
        cost = torch.zeros(len(places)).masked_fill(text[places] == BOS, torch.inf)
        for length in range(_SPAN + 1):
            starts = places[cost <= _MOST_COST]
            for width in _CONTEXT_BONUS:
                if width == 0:  # with no context, only one styled word for another
                    log_odds = self._style_weights - self._style_weights.amin(1, keepdim=True)
                    starts = starts[(log_odds[text[starts], styles[starts]] > _STYLED) & (length == 1)]
                keys.append(_context_key(text, starts, starts + length, styles[starts], width))
                fillers.append((starts * (_SPAN + 1) + length).int())
            cost = cost + self._costs[text[places + length]]
        ordered, order = torch.cat(keys).sort(stable=True)
        return ordered, torch.cat(fillers)[order]

    def _swap(self, ids: Tensor, styles: Tensor, disguises: Tensor) -> tuple[list[list[int]], Tensor]:
        """[B x R] sentences, each with a random handful of swaps that turn its style, and their costs."""
        size = ids.shape[1]
        spans = [
            (start, end) for start in range(size + 1) for end in range(start, min(start + _SPAN, size) + 1)
        ]
        options = [(*span, w) for w in _CONTEXT_BONUS for span in spans if w or span[1] - span[0] == 1]
        starts, ends, widths = torch.tensor(options).T
        text = nn.functional.pad(ids, (len(_MARGIN), _SPAN), value=BOS)
        old = _spans(text, starts + len(_MARGIN), ends - starts)[:, None]  # [B, 1, C, span]
        new, found = self._draw(text, starts + len(_MARGIN), ends + len(_MARGIN), widths, disguises)

        def log_odds(words: Tensor) -> Tensor:
            source, target = styles.view(-1, 1, 1, 1), disguises.view(-1, 1, 1, 1)
            return self._style_weights[words, source] - self._style_weights[words, target]

        removed = log_odds(old)
        gain = removed.sum(3) - log_odds(new).sum(3)
        cost = self._costs[old].sum(3) + self._costs[new].sum(3)
        bonus = torch.tensor([_CONTEXT_BONUS[width] for width in widths.tolist()])
        scores = 0.8 * gain.clamp(max=_ENOUGH) - cost + bonus - torch.empty_like(gain).exponential_().log()
        scores = scores.masked_fill(~found | (gain < _STYLED) | (cost > 1.5 * _MOST_COST), -torch.inf)

        # The first swap is the best. Others follow while the style holds, or where a styled word is left.
        margin = log_odds(ids[:, None, None]).sum(3).expand(-1, _TRIES, -1)
        has_styled = removed.amax(3) > _STYLED
        chosen = []
        for _ in range(_MOST_SWAPS):
            score, best = scores.max(2, keepdim=True)
            chosen.append(best.masked_fill(score.isinf(), -1))
            margin = margin - gain.gather(2, best)
            touching = (starts <= ends[best]) & (ends >= starts[best])
            scores = scores.masked_fill(touching | ~(has_styled | (margin > 0)), -torch.inf)

        picks = torch.cat(chosen, 2)
        fillers = (
            new.gather(2, picks.clamp(min=0)[..., None].expand(-1, -1, -1, _SPAN)).flatten(0, 1).tolist()
        )
        sentences = ids.repeat_interleave(_TRIES, 0).tolist()
        for words, swaps, texts in zip(sentences, picks.flatten(0, 1).tolist(), fillers, strict=True):
            edits = [(options[swap], filler) for swap, filler in zip(swaps, texts, strict=True) if swap >= 0]
            for (start, end, _), filler in sorted(edits, reverse=True):
                replacement = [word for word in filler if word != PAD]
                if replacement or end - start < len(words):
                    words[start:end] = replacement
        return sentences, cost.gather(2, picks.clamp(min=0)).masked_fill(picks < 0, 0).sum(2).flatten()

    def _draw(
        self, text: Tensor, starts: Tensor, ends: Tensor, widths: Tensor, styles: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Padded fillers [B, R, C, span] from the styles' sentences, and where there is one, [B, 1, C]."""
        parts = [
            _context_key(text, starts[widths == width], ends[widths == width], styles[:, None], width)
            for width in _CONTEXT_BONUS
        ]
        keys = torch.cat(parts, 1)[:, None]
        first, last = torch.searchsorted(self._keys, keys), torch.searchsorted(self._keys, keys, right=True)
        drawn = first + torch.randint(2**40, (len(text), _TRIES, len(starts))) % (last - first).clamp(min=1)
        fillers = self._fillers[drawn.clamp(max=len(self._fillers) - 1)].long()
        return _spans(self._text, fillers // (_SPAN + 1), fillers % (_SPAN + 1)), last > first


def _context_key(text: Tensor, starts: Tensor, ends: Tensor, styles: Tensor, width: int) -> Tensor:
    """A hash of the style and of `width` words on each side of the spans, along the text's last axis."""
    key = torch.zeros_like(text[..., starts]) + styles * len(_CONTEXT_BONUS) + width
    for distance in range(width):
        key = extend_hash(extend_hash(key, text[..., starts - 1 - distance]), text[..., ends + distance])
    return key


def _spans(text: Tensor, starts: Tensor, lengths: Tensor) -> Tensor:
    """The words of each span along the text's last axis, padded to the longest that there can be."""
    steps = torch.arange(_SPAN)
    return text[..., starts[..., None] + steps].masked_fill(steps >= lengths[..., None], PAD)
