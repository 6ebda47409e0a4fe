"""Calibration on held-out pairs, by how readily the student repeats their outputs and their sources."""

from collections.abc import Sequence

import numpy as np

from restyle.artifacts.schemas.pairs import CORRECTION, USER, Pair
from restyle.nn.logistic import fit_logistic
from restyle.text.fingerprints import fingerprint

_ONE_IN, _MOST, _FEWEST = 12, 100, 8  # pairs
_ENOUGH_GIVEN = 100  # of the user's pairs, to spare some
_PENALTY = 1.0


def held_out(pairs: Sequence[Pair]) -> list[Pair]:
    """All that share their sources, or none if they would be too few. A correction is always learnt."""
    can_spare = sum(pair.origin == USER for pair in pairs) >= _ENOUGH_GIVEN
    precious = {
        fingerprint(p.source) for p in pairs if p.reason == CORRECTION or (p.origin == USER and not can_spare)
    }
    keys = {fingerprint(pair.source) for pair in pairs} - precious
    chosen = set(sorted(key for key in keys if key % _ONE_IN == 1)[:_MOST])
    return [pair for pair in pairs if fingerprint(pair.source) in chosen] if len(chosen) >= _FEWEST else []


def copy_regression(of_outputs: Sequence[float], of_sources: Sequence[float]) -> tuple[float, float] | None:
    """From the NLLs of repeating each: the log-odds that a text has the style, as `Profile` holds them."""
    if min(len(of_outputs), len(of_sources)) < _FEWEST // 2:
        return None
    logs = np.log1p([*of_outputs, *of_sources])
    labels = np.arange(len(logs)) < len(of_outputs)
    bias, slope = fit_logistic(logs.mean() - logs[:, None], labels, _PENALTY, balanced=True, rising=True)
    return round(float(bias + slope * logs.mean()), 3), round(-float(slope), 3)
