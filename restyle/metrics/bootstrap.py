"""Percentile intervals and paired tests, by resampling test sentences (Koehn 2004)."""

from typing import NamedTuple

import numpy as np


class Comparison(NamedTuple):
    """The first system's measure less the second's, with its 95% interval and a two-sided p."""

    difference: float
    low: float
    high: float
    p: float


def resampling_weights(sentences: int, resamples: int, seed: int) -> np.ndarray:
    """[1 + resamples, sentences]: how often each sentence is drawn. Row 0 is the corpus as it is."""
    random = np.random.default_rng(seed)
    drawn = [
        np.bincount(random.integers(sentences, size=sentences), minlength=sentences) for _ in range(resamples)
    ]
    return np.array([np.ones(sentences), *drawn], float)


def interval(draws: np.ndarray) -> tuple[float, float]:
    """The middle 95% of a measure under `resampling_weights`."""
    defined = draws[1:][~np.isnan(draws[1:])]
    low, high = np.percentile(defined, [2.5, 97.5]) if len(defined) else (np.nan, np.nan)
    return float(low), float(high)


def compare(first: np.ndarray, second: np.ndarray) -> Comparison:
    """Two systems' measures under the same `resampling_weights`."""
    differences = first - second
    rarer_sign = min((differences[1:] <= 0).sum(), (differences[1:] >= 0).sum())
    p = min(1.0, 2 * (int(rarer_sign) + 1) / len(differences))
    return Comparison(float(differences[0]), *interval(differences), p)
