"""How far a method's own `quality` is from its readers' verdicts, in log-odds. No model is run here."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit

from restyle.metrics.recalibration import FEWEST_VERDICTS, counted
from restyle.metrics.verdicts import Verdict
from restyle.quality.estimator import GUARDED

_STEP = 0.5  # a new offset reruns the method's stages, so one more verdict should seldom give one


def fit_offset(verdicts: Sequence[Verdict], method: str) -> float:
    """The mode of its posterior, under a standard normal prior. Each rewrite counts once."""
    by_item: dict[str, list[Verdict]] = defaultdict(list)
    for verdict in counted([verdict for verdict in verdicts if _is_movable(verdict, method)]):
        by_item[verdict.item].append(verdict)
    if (count := len(by_item)) < FEWEST_VERDICTS:
        return 0.0
    odds = logit(np.array([fmean(_quality(v, method) for v in given) for given in by_item.values()]))
    accepted = sum(fmean(v.accepted for v in given) for given in by_item.values())
    offset = brentq(lambda offset: expit(odds + offset).sum() - accepted + offset, -count, count)
    return _STEP * round(offset / _STEP)


def _is_movable(verdict: Verdict, method: str) -> bool:
    """Whether the method wrote it, and the offset would apply: see `rerank.calibrated`."""
    return verdict.output != verdict.source and GUARDED < _quality(verdict, method) < 1


def _quality(verdict: Verdict, method: str) -> float:
    return dict(verdict.qualities or ()).get(method, 0.0)
