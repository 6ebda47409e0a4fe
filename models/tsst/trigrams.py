"""A rough trigram model of each style, quick enough to judge every noisy sentence. B: batch, T: words."""

import torch
from torch import Tensor, nn

from restyle.nn.vocabulary import BOS, PAD

_MIXTURE = (0.05, 0.35, 0.6)  # of words, pairs and triples
_CELLS_A_WORD = 6  # counts are kept by hash, and a few collisions do no harm


def extend_hash(key: Tensor, words: Tensor) -> Tensor:
    return key * 1_000_003 + words


class Trigrams:
    def __init__(self, text: Tensor, styles: Tensor, style_count: int) -> None:
        """`text` is sentences with two BOS between them, and `styles` has the style of each of its words."""
        self._cells = _CELLS_A_WORD * len(text) + 1
        self._counts = torch.zeros(self._cells)
        for cells in self._grams(text, styles[1:-1]):  # a sentence's end is the next one's first BOS
            self._counts.index_add_(0, cells, torch.ones(len(cells)))
        self._counts.sub_(1).clamp_(min=0)  # what was seen once may be the very sentence being judged
        self._totals = styles.bincount(minlength=style_count)

    def score(self, ids: Tensor, styles: Tensor) -> Tensor:
        """[B] log-probabilities of padded sentences [B, T] under styles [B]."""
        lengths = (ids != PAD).sum(1, keepdim=True)
        text = nn.functional.pad(ids.masked_fill(ids == PAD, BOS), (2, 1), value=BOS)
        counts = [self._counts[cells] for cells in self._grams(text, styles[:, None])]
        # A gram's history is the shorter gram that ends one word earlier.
        earlier = self._grams(nn.functional.pad(text[:, :-1], (1, 0), value=BOS), styles[:, None])
        histories = [self._totals[styles, None], *(self._counts[cells] for cells in earlier[:-1])]
        terms = zip(_MIXTURE, counts, histories, strict=True)
        mixed = sum(share * count.minimum(history) / (history + 2) for share, count, history in terms)
        floor = _MIXTURE[0] / self._totals.sum()
        return ((floor + mixed).log() * (torch.arange(text.shape[1] - 2) <= lengths)).sum(1)

    def _grams(self, text: Tensor, styles: Tensor) -> list[Tensor]:
        """The cells of the word, the pair and the triple that end at each place after the first two."""
        key, cells = styles + 1, []
        for back in range(len(_MIXTURE)):
            key = extend_hash(key, text[..., 2 - back : text.shape[-1] - back])
            cells.append(key % self._cells)
        return cells
