"""The TextCNN (Kim 2014) of the PTO paper: widths 1 to 5, with 128 filters each, on lower-case tokens."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from restyle.artifacts.disk import read_json, write_json
from restyle.artifacts.tensors import read_tensors, write_tensors
from restyle.metrics.style import fit_classifier
from restyle.nn.batching import device_of, map_by_length
from restyle.nn.loop import Run
from restyle.nn.vocabulary import PAD, Vocabulary
from restyle.settings import Budget
from restyle.text.wording import Wording

_EMBEDDING, _FILTERS, _WIDTHS = 100, 128, range(1, 6)
_MAX_VOCABULARY = 20_000


class TextCNN(nn.Module):
    def __init__(self, vocabulary: Vocabulary, styles: int) -> None:
        super().__init__()
        self._vocabulary = vocabulary
        self.embedding = nn.Embedding(len(vocabulary), _EMBEDDING)
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.filters = nn.ModuleList(
            nn.Conv1d(_EMBEDDING, _FILTERS, width, padding=width // 2) for width in _WIDTHS
        )
        self.output = nn.Sequential(nn.Dropout(0.5), nn.Linear(_FILTERS * len(_WIDTHS), styles))

    @classmethod
    def trained(
        cls, styles: int, sentences: Sequence[Wording], labels: Sequence[int], budget: Budget, run: Run
    ) -> Self:
        counts = Counter(word for sentence in sentences for word in sentence.words)
        words = [word for word, count in counts.most_common(_MAX_VOCABULARY) if count > 1]
        torch.manual_seed(run.seed_for("textcnn"))
        judge = cls(Vocabulary(words), styles).to(run.device)
        fit_classifier(judge, judge, judge._encode(sentences), labels, budget, run)
        return judge

    @classmethod
    def load(cls, folder: Path, styles: int, device: torch.device) -> Self:
        judge = cls(Vocabulary(read_json(folder / "vocabulary.json")), styles)
        judge.load_state_dict(read_tensors(folder / "model.safetensors"))
        return judge.to(device).eval()

    def save(self, folder: Path) -> None:
        write_json(folder / "vocabulary.json", self._vocabulary.words)
        write_tensors(folder / "model.safetensors", self.state_dict())

    def forward(self, ids: Tensor) -> Tensor:
        embedded = self.embedding(ids).transpose(1, 2)
        return self.output(torch.cat([bank(embedded).amax(2).relu() for bank in self.filters], 1))

    @torch.no_grad()
    def probabilities(self, sentences: Sequence[Wording]) -> np.ndarray:
        return map_by_length(self, self._encode(sentences), device_of(self)).cpu().double().softmax(1).numpy()

    def _encode(self, sentences: Sequence[Wording]) -> list[list[int]]:
        return [self._vocabulary.encode(sentence.words) or [PAD] for sentence in sentences]
