"""chrF (Popović 2015) as sacrebleu counts it, a sentence at a time. It needs no tokens."""

from collections.abc import Sequence

import numpy as np
import sacrebleu

ORDER, BETA = 6, 2
WIDTH = 3 * ORDER

_CHRF = sacrebleu.CHRF(char_order=ORDER, beta=BETA)


def statistics(output: str, references: Sequence[str]) -> list[int] | None:
    """By order: the output's n-grams, the closest reference's, and their matches."""
    if not references:
        return None
    return _CHRF._extract_corpus_statistics([output], [[reference] for reference in references])[0]


def corpus_chrf(sums: np.ndarray) -> np.ndarray:
    """From summed `statistics` [..., WIDTH]. NaN where there are none."""
    hypothesis, reference, matches = sums[..., 0::3], sums[..., 1::3], sums[..., 2::3]
    orders = ((hypothesis > 0) & (reference > 0)).sum(-1).clip(min=1)
    precision, recall = (
        (matches / ngrams.clip(min=1)).sum(-1) / orders for ngrams in (hypothesis, reference)
    )
    score = 100 * (1 + BETA**2) * precision * recall / (BETA**2 * precision + recall).clip(min=1e-12)
    return np.where(sums.any(-1), score, np.nan)


def signature(references: int) -> str:
    return str(sacrebleu.CHRF(char_order=ORDER, beta=BETA, references=[["."]] * references).get_signature())
