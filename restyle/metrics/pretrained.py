"""The two judges that need no training, and so no workspace."""

from collections.abc import Sequence

import torch

from restyle.metrics.fluency import ENDING, fluency
from restyle.metrics.meaning import MeaningJudge
from restyle.metrics.settings import JudgeModels, Keeps
from restyle.metrics.surprisal import Surprisals, with_numbers


class PretrainedJudges:
    def __init__(self, models: JudgeModels, keeps: Keeps, device: torch.device, *, english: bool) -> None:
        self.english = english
        self.meaning = MeaningJudge(models, keeps, device, english=english)
        self.surprisals = Surprisals(models.fluency, device, ENDING)  # too sensitive for bfloat16

    def score(self, sources: Sequence[str], outputs: Sequence[str]) -> list[tuple[float, float | None]]:
        """Each output's meaning and fluency. Fluency is None outside English, where it is not measured."""
        fluencies = self.fluency(sources, outputs) if self.english else [None] * len(sources)
        scores = zip(self.meaning.meaning(sources, outputs), fluencies, strict=True)
        return [(round(meaning, 4), fluent and round(fluent, 4)) for meaning, fluent in scores]

    def fluency(self, sources: Sequence[str], outputs: Sequence[str]) -> Sequence[float]:
        return fluency(self.surprisals, list(map(with_numbers, sources)), list(map(with_numbers, outputs)))

    def clear_caches(self) -> None:
        """So that a stream of any length fits in memory."""
        self.meaning.vector_cache.clear()
        self.meaning.score_cache.clear()
        self.surprisals.cache.clear()
