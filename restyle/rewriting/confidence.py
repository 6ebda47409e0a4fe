"""How far a text has a style, by a method's own classifier, calibrated on dev."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from restyle.limits import BATCH
from restyle.method import Rewriter
from restyle.quality.encoder import SentenceEncoder
from restyle.text.languages.neutral import Language
from restyle.text.wording import Wording
from restyle.text.words import has_word

_SURE = 0.9
# A neutral clause or sentence often leans one way, so it takes more for a part to overrule the whole.
_SURE_OF_PART = 0.995


def style_logits(classifier: Rewriter | SentenceEncoder, sentences: Sequence[Wording]) -> Tensor:
    starts = range(0, len(sentences), BATCH)
    with torch.no_grad():
        return torch.cat([classifier.style_logits(sentences[i : i + BATCH]) for i in starts]).cpu().double()


def fit_temperature(logits: Tensor, styles: Tensor) -> float:
    """The divisor of the logits under which `styles` are likeliest (Guo et al. 2017)."""
    # Platt's smoothing: without it, a small dev set with no error in it would call for certainty.
    smoothing = 2 / (len(styles) + 2)
    candidates = torch.logspace(-1, 2, 301).tolist()
    losses = [
        torch.nn.functional.cross_entropy(logits / t, styles, label_smoothing=smoothing) for t in candidates
    ]
    return round(candidates[int(torch.stack(losses).argmin())], 3)


class StyleScore(NamedTuple):
    confidence: float
    reached: bool  # the target is the likeliest style, and no part is surely in another

    @property
    def sure(self) -> bool:
        return self.reached and self.confidence >= _SURE


class StyleScorer:
    """Scores sentences against one target style. `classify` them first, in one batch; each is done once."""

    def __init__(self, rewriter: Rewriter, temperature: float, target: int, language: Language) -> None:
        self._rewriter, self._temperature, self._target = rewriter, temperature, target
        self._probabilities: dict[Wording, list[float]] = {}
        self.language = language
        self._clauses: dict[Wording, list[Wording]] = {}

    def classify(self, sentences: Sequence[Wording]) -> None:
        self._classify(sentences)
        # A sentence that misses the style as a whole is decided without its clauses.
        parts = {
            sentence: [part for part in sentence.clauses(self.language.joints) if has_word(part.words)]
            for sentence in sentences
            if sentence not in self._clauses and self._leads(self._probabilities[sentence])
        }
        self._clauses |= parts
        self._classify(part for clauses in parts.values() for part in clauses)

    def source_style(self, sentence: Wording) -> int:
        """The likeliest style other than the target."""
        probabilities = self._probabilities[sentence]
        return max((s for s in range(len(probabilities)) if s != self._target), key=probabilities.__getitem__)

    def score(self, sentences: Sequence[Wording]) -> StyleScore:
        """Of a text of one or more sentences. A part that is surely in another style decides it."""
        rows = [self._probabilities[sentence] for sentence in sentences]
        parts = [
            self._probabilities[part] for sentence in sentences for part in self._clauses.get(sentence, ())
        ]
        against = [row for row in (*rows, *parts) if self._opposes(row)]
        whole = min(against, key=lambda row: row[self._target]) if against else _pooled(rows)
        # Rounded, since the last digits of a network's scores depend on what else is in the batch.
        return StyleScore(round(whole[self._target], 3), self._leads(whole))

    def least_odds(self, sentences: Sequence[Wording]) -> float:
        """The target's log-odds in the sentence or clause that has the least of it."""
        parts = (part for sentence in sentences for part in (sentence, *self._clauses.get(sentence, ())))
        least = min((self._probabilities[part][self._target] for part in parts), default=0.0)
        return math.log((least + 1e-9) / (1 - least + 1e-9))

    def _classify(self, sentences: Iterable[Wording]) -> None:
        if new := [sentence for sentence in dict.fromkeys(sentences) if sentence not in self._probabilities]:
            rows = (style_logits(self._rewriter, new) / self._temperature).softmax(1).tolist()
            self._probabilities.update(zip(new, rows, strict=True))

    def _leads(self, row: list[float]) -> bool:
        return all(row[self._target] > p for style, p in enumerate(row) if style != self._target)

    def _opposes(self, row: list[float]) -> bool:
        return 1 - row[self._target] >= _SURE_OF_PART


def _pooled(rows: list[list[float]]) -> list[float]:
    """From the mean of the sentences' logits: a neutral sentence dilutes, but cannot overturn."""
    if len(rows) == 1:
        return rows[0]
    return torch.tensor(rows, dtype=torch.double).clamp(min=1e-9).log().mean(0).softmax(0).tolist()
