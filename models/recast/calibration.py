"""Calibration on held-out pairs: how sure the student usually is, and how readily it repeats each side."""

import math
from collections.abc import Sequence
from statistics import median

import numpy as np

from restyle.artifacts.schemas.pairs import CORRECTION, USER, Pair
from restyle.models.recast.completion import complete, copy_nll, request_for
from restyle.models.recast.data import Example
from restyle.nn.causal.decoder import Decoder
from restyle.nn.logistic import fit_logistic
from restyle.quality.profile import Profile
from restyle.text.fingerprints import fingerprint

_ONE_IN, _MOST, _FEWEST = 12, 100, 8  # pairs
_ENOUGH_GIVEN = 100  # of the user's pairs, to spare some
_PENALTY = 1.0
_BIASES = (-1.0, math.inf)  # its rewrite at the default `boldness`, and a copy


def held_out(pairs: Sequence[Pair]) -> list[Pair]:
    """All that share their sources, or none if they would be too few. A correction is always learnt."""
    can_spare = sum(pair.origin == USER for pair in pairs) >= _ENOUGH_GIVEN
    precious = {
        fingerprint(p.source) for p in pairs if p.reason == CORRECTION or (p.origin == USER and not can_spare)
    }
    keys = {fingerprint(pair.source) for pair in pairs} - precious
    chosen = set(sorted(key for key in keys if key % _ONE_IN == 1)[:_MOST])
    return [pair for pair in pairs if fingerprint(pair.source) in chosen] if len(chosen) >= _FEWEST else []


def calibrated(
    profile: Profile, decoder: Decoder, outputs: Sequence[Example], sources: Sequence[Example]
) -> Profile:
    """Each example repeats a text: a held-out pair's output, or a source that its pair changes."""
    if min(len(outputs), len(sources)) < _FEWEST // 2:
        return profile
    of_outputs, of_sources = ([request_for(c.start, c.reply) for c in side] for side in (outputs, sources))
    (copies,) = zip(*complete(decoder, of_outputs, _BIASES[1:]), strict=True)
    rewrites, unwanted = zip(*complete(decoder, of_sources, _BIASES), strict=True)
    nlls = (list(map(copy_nll, side)) for side in (copies, unwanted))
    usual = round(median(rewrite.nll for rewrite in rewrites), 2)
    return profile.model_copy(update={"copy_regression": copy_regression(*nlls), "usual_nll": usual})


def copy_regression(of_outputs: Sequence[float], of_sources: Sequence[float]) -> tuple[float, float]:
    """From the NLLs of repeating each: the log-odds that a text has the style, as `Profile` holds them."""
    logs = np.log1p([*of_outputs, *of_sources])
    labels = np.arange(len(logs)) < len(of_outputs)
    bias, slope = fit_logistic(logs.mean() - logs[:, None], labels, _PENALTY, balanced=True, rising=True)
    return round(float(bias + slope * logs.mean()), 3), round(-float(slope), 3)
