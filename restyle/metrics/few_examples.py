"""A style judge for a small start, which has too little to fine-tune one. No teacher teaches it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
import torch
from scipy.special import softmax

from restyle.artifacts.disk import read_json, write_json
from restyle.metrics.meaning import Pretrained
from restyle.metrics.surprisal import as_prose
from restyle.text.wording import Wording

_FILE = "stand-in.json"
_PENALTY = 1.0
_SHARPNESS = 4.0  # log-odds, at a regression's full score
_NEVER = -30.0  # log-odds


class ExampleJudge:
    """A ridge regression on sentence vectors, in which each style weighs the same."""

    def __init__(self, model: str, weights: Sequence[Sequence[float]], device: torch.device) -> None:
        self._model, self._weights = model, np.array(weights)
        self._encoder = Pretrained(model, "AutoModel", device)

    @classmethod
    def fitted(cls, model: str, texts: Sequence[Sequence[str]], device: torch.device) -> tuple[Self, float]:
        """From each style's texts; one with none is never chosen. With its accuracy on each text left out."""
        judge = cls(model, [], device)
        vectors = judge._vectors([text for own in texts for text in own])
        sizes = np.array(list(map(len, texts)))
        labels = np.repeat(np.arange(len(texts)), sizes)
        wanted, weighed = np.eye(len(texts))[labels], vectors.T * (sizes[sizes > 0].min() / sizes[labels])
        solved = np.linalg.solve(weighed @ vectors + _PENALTY * np.eye(vectors.shape[1]), weighed)
        judge._weights = solved @ wanted
        leverage = np.einsum("nd,dn->n", vectors, solved)[:, None]
        left_out = (vectors @ judge._weights - leverage * wanted) / (1 - leverage)
        right = np.where(sizes > 0, left_out, _NEVER).argmax(1) == labels
        judge._weights[-1, sizes == 0] = _NEVER
        return judge, 100 * float(np.mean([right[labels == own].mean() for own in np.flatnonzero(sizes)]))

    def probabilities(self, sentences: Sequence[Wording]) -> np.ndarray:
        return softmax(_SHARPNESS * self._vectors([own.text for own in sentences]) @ self._weights, 1)

    @classmethod
    def load(cls, folder: Path, device: torch.device) -> Self:
        return cls(**read_json(folder / _FILE), device=device)

    def save(self, folder: Path) -> None:
        write_json(folder / _FILE, {"model": self._model, "weights": self._weights.round(5).tolist()})

    def _vectors(self, texts: Sequence[str]) -> np.ndarray:
        """Of length 1, and then a 1 for the bias."""
        means = torch.stack([states.mean(0) for states in self._encoder.read(list(map(as_prose, texts)))])
        return np.c_[torch.nn.functional.normalize(means).numpy(), np.ones(len(texts))]
