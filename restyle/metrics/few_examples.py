"""A style judge for a small start, which has too little to fine-tune one. No teacher teaches it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
import torch
from scipy.special import softmax

from restyle.artifacts.disk import read_json, write_json
from restyle.metrics.meaning import Encoder
from restyle.metrics.surprisal import as_prose
from restyle.text.wording import Wording

_FILE = "stand-in.json"
_L2_PENALTY = 1.0
_LOGIT_SCALE = 4.0  # log-odds, at a regression's full score
_NEVER = -30.0  # log-odds


class ExampleJudge:
    """A ridge regression on sentence vectors, in which each style weighs the same."""

    def __init__(self, model: str, weights: Sequence[Sequence[float]], device: torch.device) -> None:
        self._model, self._weights = model, np.array(weights)
        self._encoder = Encoder(model, "AutoModel", device)

    @classmethod
    def fitted(cls, model: str, texts: Sequence[Sequence[str]], device: torch.device) -> tuple[Self, float]:
        """From each style's texts; one with none is never chosen. With its leave-one-out accuracy."""
        judge = cls(model, [], device)
        vectors = judge._vectors([text for examples in texts for text in examples])
        sizes = np.array(list(map(len, texts)))
        labels = np.repeat(np.arange(len(texts)), sizes)
        one_hot, weighted = np.eye(len(texts))[labels], vectors.T * (sizes[sizes > 0].min() / sizes[labels])
        solved = np.linalg.solve(weighted @ vectors + _L2_PENALTY * np.eye(vectors.shape[1]), weighted)
        judge._weights = solved @ one_hot
        leverage = np.einsum("nd,dn->n", vectors, solved)[:, None]
        left_out = (vectors @ judge._weights - leverage * one_hot) / (1 - leverage)
        right = np.where(sizes > 0, left_out, _NEVER).argmax(1) == labels
        judge._weights[-1, sizes == 0] = _NEVER
        return judge, 100 * float(np.mean([right[labels == style].mean() for style in np.flatnonzero(sizes)]))

    def probabilities(self, sentences: Sequence[Wording]) -> np.ndarray:
        vectors = self._vectors([sentence.text for sentence in sentences])
        return softmax(_LOGIT_SCALE * vectors @ self._weights, 1)

    @classmethod
    def load(cls, folder: Path, device: torch.device) -> Self:
        return cls(**read_json(folder / _FILE), device=device)

    def save(self, folder: Path) -> None:
        write_json(folder / _FILE, {"model": self._model, "weights": self._weights.round(5).tolist()})

    def _vectors(self, texts: Sequence[str]) -> np.ndarray:
        """Of length 1, and then a 1 for the bias."""
        means = torch.stack([states.mean(0) for states in self._encoder.outputs(list(map(as_prose, texts)))])
        return np.c_[torch.nn.functional.normalize(means).numpy(), np.ones(len(texts))]
