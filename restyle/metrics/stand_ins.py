"""Style judges for a small start, which has too little to fine-tune one. Neither learns from the teacher."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from scipy.special import softmax

from restyle.metrics.meaning import Pretrained
from restyle.metrics.surprisal import as_prose
from restyle.storage.disk import read_json, write_json
from restyle.text.wording import Wording

_FILE = "stand-in.json"
_PENALTY = 1.0
_SHARPNESS = 4.0  # log-odds, at a regression's full score
_UNSTYLED = 0.75  # the share of the unlabelled texts that are taken to lack a described style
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

    def save(self, folder: Path) -> None:
        write_json(folder / _FILE, {"model": self._model, "weights": self._weights.round(5).tolist()})

    def _vectors(self, texts: Sequence[str]) -> np.ndarray:
        """Of length 1, and then a 1 for the bias."""
        means = torch.stack([states.mean(0) for states in self._encoder.read(list(map(as_prose, texts)))])
        return np.c_[torch.nn.functional.normalize(means).numpy(), np.ones(len(texts))]


class DescriptionJudge:
    """Whether a text entails that it has a style (Yin et al. 2019), more than most of the user's texts do."""

    def __init__(
        self, model: str, claims: Sequence[str | None], bars: Sequence[float], device: torch.device
    ) -> None:
        self._model, self._claims, self._bars = model, claims, np.array(bars)
        self._entailment = Pretrained(model, "AutoModelForSequenceClassification", device)

    @classmethod
    def fitted(
        cls, model: str, styles: Mapping[str, str | None], texts: Sequence[str], device: torch.device
    ) -> Self:
        """`styles` has each one's description, which may be empty, or None if it is no target."""
        claims = [
            None if own is None else f"This text is {style}. {own}".strip() for style, own in styles.items()
        ]
        judge = cls(model, claims, [], device)
        judge._bars = np.quantile(judge._odds(texts), _UNSTYLED, 0)
        return judge

    def probabilities(self, sentences: Sequence[Wording]) -> np.ndarray:
        return softmax(self._odds([own.text for own in sentences]) - self._bars, 1)

    def save(self, folder: Path) -> None:
        write_json(
            folder / _FILE, {"model": self._model, "claims": self._claims, "bars": self._bars.tolist()}
        )

    def _odds(self, texts: Sequence[str]) -> np.ndarray:
        odds, read = np.zeros((len(texts), len(self._claims))), list(map(as_prose, texts))
        for style, claim in enumerate(self._claims):
            if claim:
                logits = torch.stack(self._entailment.read(read, [claim] * len(read))).numpy()
                columns = self._entailment.model.config.label2id
                odds[:, style] = logits[:, columns["entailment"]] - logits[:, columns["contradiction"]]
        return odds


def load_stand_in(folder: Path, device: torch.device) -> ExampleJudge | DescriptionJudge:
    stored: Any = read_json(folder / _FILE)
    return (ExampleJudge if "weights" in stored else DescriptionJudge)(**stored, device=device)
