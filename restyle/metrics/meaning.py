"""Whether a rewrite says what its source said. The weights were fixed on people's ratings.

A change of sentiment contradicts its source on purpose, so there only the topic is compared.
"""

from collections.abc import Sequence

import numpy as np
import torch
from scipy.special import expit
from torch import Tensor

from restyle.metrics.settings import JudgeModels, Keeps
from restyle.metrics.surprisal import LazyModel, as_prose, with_numbers
from restyle.nn.batching import by_length
from restyle.runtime import progress

_MAX_TOKENS = 256
_BATCH = 32
_TINY = 1e-6
_MAX_LOG_ODDS = 6.0  # log-odds of entailment


class Encoder(LazyModel):
    @torch.no_grad()
    def outputs(self, texts: Sequence[str], second: Sequence[str] | None = None) -> list[Tensor]:
        """The model's first output for each text, or each pair of texts."""
        ids = self.tokenizer(texts, second, truncation=True, max_length=_MAX_TOKENS)["input_ids"]
        groups = list(by_length(ids, _BATCH))
        found: dict[int, Tensor] = {}
        for group in progress.track(groups, "meaning", len(groups)):
            outputs = self.model(input_ids=torch.tensor([ids[row] for row in group], device=self._device))
            found.update(zip(group, outputs[0].cpu(), strict=True))
        return [found[row] for row in range(len(ids))]


class MeaningJudge:
    def __init__(self, models: JudgeModels, keeps: Keeps, device: torch.device, *, english: bool) -> None:
        self._keeps, self._english = keeps, english
        words = models.words if english else models.multilingual
        self._encoder = Encoder(words, "AutoModel", device, bfloat16=True)
        self._similarity, self._entailment = (
            Encoder(name, "AutoModelForSequenceClassification", device)
            for name in (models.similarity, models.entailment)
        )
        self.score_cache: dict[tuple[str, str], float] = {}
        self.vector_cache: dict[str, Tensor] = {}  # each text's token embeddings, normalised, in float16

    def meaning(self, sources: Sequence[str], outputs: Sequence[str]) -> list[float]:
        """From 0 to 1 for each output, and 0.5 or more passes. An unchanged text has 1, an empty one 0."""
        pairs = [
            (_normalised(source), _normalised(output))
            for source, output in zip(sources, outputs, strict=True)
        ]
        unscored = [
            pair
            for pair in dict.fromkeys(pairs)
            if all(pair) and pair[0] != pair[1] and pair not in self.score_cache
        ]
        log_odds = self._log_odds(*map(list, zip(*unscored, strict=True))) if unscored else np.zeros(0)
        self.score_cache.update(zip(unscored, expit(log_odds).tolist(), strict=True))
        return [self.score_cache.get(pair, float(all(pair))) for pair in pairs]

    def embed(self, texts: Sequence[str]) -> None:
        """Put their vectors in the cache."""
        self._vectors(list(filter(None, map(_normalised, texts))))

    def _log_odds(self, sources: list[str], outputs: list[str]) -> np.ndarray:
        """Each token is matched to the other text's nearest, as in BERTScore (Zhang et al. 2020)."""
        before, after = self._vectors(sources), self._vectors(outputs)
        cosines = [a.float() @ b.float().T for a, b in zip(before, after, strict=True)]
        recall, precision = (np.array([matrix.amax(side).mean() for matrix in cosines]) for side in (1, 0))
        # Unrelated texts may have one of each sign, whose harmonic mean has no bound.
        f1 = 2 / (1 / recall.clip(min=_TINY) + 1 / precision.clip(min=_TINY))
        if not self._english:
            return 5 * f1 - (3.9 if self._keeps == "meaning" else 1.6)
        if self._keeps == "topic":
            length_ratio = np.array([min(matrix.shape) / max(matrix.shape) for matrix in cosines])
            return 5 * f1 + 2.3 * length_ratio - 3.2
        similarity = torch.stack(self._similarity.outputs(sources, outputs))[:, 0].numpy()
        lost = np.log1p([(1 - matrix.amax(1)).sum() for matrix in cosines])
        forward, forward_contradiction = self._nli(sources, outputs)
        backward, backward_contradiction = self._nli(outputs, sources)
        contradiction = np.minimum(forward_contradiction, backward_contradiction)
        return 2 * recall - 0.8 * lost + 0.45 * similarity + 0.15 * (forward + backward) - 1.5 * contradiction

    def _vectors(self, texts: Sequence[str]) -> list[Tensor]:
        if new := [text for text in dict.fromkeys(texts) if text not in self.vector_cache]:
            for text, states in zip(new, self._encoder.outputs(new), strict=True):
                words = states[1:-1] if len(states) > 2 else states  # without the marks at its ends
                self.vector_cache[text] = torch.nn.functional.normalize(words).half()
        return [self.vector_cache[text] for text in texts]

    def _nli(self, premises: list[str], hypotheses: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """The log-odds of entailment, and the probability of contradiction."""
        probabilities = torch.stack(self._entailment.outputs(premises, hypotheses)).double().softmax(1)
        columns = self._entailment.model.config.label2id
        follows = probabilities[:, columns["entailment"]].logit().clamp(-_MAX_LOG_ODDS, _MAX_LOG_ODDS)
        return follows.numpy(), probabilities[:, columns["contradiction"]].numpy()


def _normalised(text: str) -> str:
    return as_prose(with_numbers(text))
