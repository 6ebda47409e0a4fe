"""Scoring sentences with a KenLM model."""

from pathlib import Path
from typing import NamedTuple

import kenlm

from restyle.metrics.kneser_ney import is_reserved


class Likelihood(NamedTuple):
    log10_probability: float  # with `</s>`
    words: int  # without it
    unknown: int


class NgramModel:
    def __init__(self, path: Path) -> None:
        config = kenlm.Config()
        config.show_progress = False
        config.arpa_complain = kenlm.ARPALoadComplain.NONE
        self._model = kenlm.Model(str(path), config)

    def score(self, tokenised: str) -> Likelihood:
        words = ["<unk>" if is_reserved(word) else word for word in tokenised.split()]
        scores = list(self._model.full_scores(" ".join(words)))
        return Likelihood(sum(p for p, _, _ in scores), len(words), sum(oov for _, _, oov in scores))
