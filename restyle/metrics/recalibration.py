"""The judges' estimate, corrected by readers' verdicts, with its uncertainty. No model is run here.

A rewrite that has a verdict counts as that. The others keep the judges' chance, moved by a Bayesian logistic
regression on the verdicts. One of its terms is fitted to each system's own verdicts alone, so that, as in
prediction-powered inference (Angelopoulos et al. 2023), enough verdicts overrule any bias of the judges.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logit

from restyle.metrics.verdicts import Verdict

FEWEST_VERDICTS = 10  # to correct a model's own quality by
ENOUGH_VERDICTS = 20  # people's, after which a model's are left out

# How far the judges may be off, as standard deviations in log-odds: for all edits, for texts that are left
# as they are, and for one system's edits. benchmarks/acceptance.py tells how often the intervals hold.
_ERRORS = np.array([0.4, 0.5, 0.25])
_TAILS = 4  # the prior is Student's t with 3 degrees of freedom, so that verdicts can show a gross error
_SUREST = 0.995


class Item(NamedTuple):
    source: str
    target: str
    output: str


class Chances(NamedTuple):
    """That a reader accepts each of some rewrites."""

    prior: np.ndarray  # the judges'
    terms: np.ndarray  # [rows, terms], of the regression
    shifts: np.ndarray  # [1 + resamples, terms]: its fit, then draws from its posterior
    verdicts: np.ndarray  # the share of its raters who accept it, or NaN

    @property
    def values(self) -> np.ndarray:
        return self._replace(shifts=self.shifts[:1]).each_draw()[0]

    def of(self, rows: np.ndarray) -> "Chances":
        return Chances(self.prior[rows], self.terms[rows], self.shifts, self.verdicts[rows])

    def draws(self, weights: np.ndarray) -> np.ndarray:
        """The per cent that are accepted, under `resampling_weights`."""
        with np.errstate(invalid="ignore"):
            return 100 * (weights * self.each_draw()).sum(1) / weights.sum(1)

    def each_draw(self) -> np.ndarray:
        """[1 + resamples, rows]"""
        moved = expit(logit(self.prior) + self.shifts @ self.terms.T)
        return np.where(np.isnan(self.verdicts), moved, self.verdicts)


class Readers:
    """`judged` has the judges' chance of each verdict's rewrite. `doubt` widens what they may be off by."""

    def __init__(
        self,
        verdicts: Sequence[Verdict] = (),
        judged: Mapping[Item, float] | None = None,
        *,
        doubt: float = 1,
        resamples: int = 1000,
        seed: int = 0,
    ) -> None:
        by_item: dict[Item, list[Verdict]] = defaultdict(list)
        for verdict in counted(verdicts):
            by_item[item_of(verdict)].append(verdict)
        self._accepted = {item: fmean(v.accepted for v in given) for item, given in by_item.items()}
        self.model_labelled = sum(given[0].model_labelled for given in by_item.values())
        self._judged = logit(np.clip([(judged or {})[item] for item in by_item], 1 - _SUREST, _SUREST))
        self._variances, self.resamples, self.seed = (doubt * _ERRORS) ** 2, resamples, seed
        # All systems share these, so a paired test sees the verdicts' luck, and no error that both have.
        random = np.random.default_rng([seed, 1])
        self._prior_noise = random.standard_normal((resamples, len(_ERRORS)))
        self._verdict_noise = random.standard_normal((resamples, len(by_item)))

    def __len__(self) -> int:
        return len(self._accepted)

    def chances(self, items: Sequence[Item], prior: Sequence[float] | np.ndarray) -> Chances:
        """Of one system's rewrites."""
        own = set(items)
        verdicts = np.array([self._accepted.get(item, np.nan) for item in items])
        return Chances(np.array(prior, float), _terms(items, own), self._shifts(own), verdicts)

    def of_attempts(self, scores: pa.Table) -> Chances:
        return self.chances(items_in(scores, "attempt"), scores["acceptable"].to_numpy())

    def of_sources(self, scores: pa.Table) -> Chances:
        return self.chances(items_in(scores, "source"), scores["source_acceptable"].to_numpy())

    def _shifts(self, own: set[Item]) -> np.ndarray:
        terms, accepted = _terms(list(self._accepted), own), np.array(list(self._accepted.values()))

        def loss(shifts: np.ndarray) -> tuple[float, np.ndarray]:
            odds = self._judged + terms @ shifts
            fit = accepted @ log_expit(odds) + (1 - accepted) @ log_expit(-odds)
            prior = _TAILS / 2 * np.log1p(shifts**2 / (_TAILS * self._variances)).sum()
            return prior - fit, terms.T @ (expit(odds) - accepted) + self._precision(shifts) * shifts

        best = minimize(loss, np.zeros(len(_ERRORS)), jac=True).x
        chances = expit(self._judged + terms @ best)
        scaled = terms * np.sqrt(chances * (1 - chances))[:, None]
        # Draws from Laplace's approximation of the posterior.
        noise = self._verdict_noise @ scaled + self._prior_noise * np.sqrt(self._precision(best))
        curvature = scaled.T @ scaled + np.diag(self._precision(best))
        return np.vstack([best, best + np.linalg.solve(curvature, noise.T).T])

    def _precision(self, shifts: np.ndarray) -> np.ndarray:
        return 1 / (self._variances + shifts**2 / _TAILS)


def counted(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """A model's verdict gives way to a person's on the same rewrite, and all do once people's are enough.

    One on a row whose answer was taught says nothing of other rows.
    """
    verdicts = [verdict for verdict in verdicts if verdict.split != "paired"]
    read = {item_of(verdict) for verdict in verdicts if not verdict.model_labelled}
    needs_more = len(read) < ENOUGH_VERDICTS
    return [v for v in verdicts if not v.model_labelled or (needs_more and item_of(v) not in read)]


def item_of(verdict: Verdict) -> Item:
    return Item(verdict.source, verdict.target, verdict.output)


def items_in(scores: pa.Table, column: str) -> list[Item]:
    return list(map(Item, *(scores[name].to_pylist() for name in ("source", "target", column))))


def _terms(items: Sequence[Item], own: set[Item]) -> np.ndarray:
    edited = np.array([item.output != item.source for item in items], bool)
    return np.c_[edited, ~edited, edited & np.array([item in own for item in items], bool)].astype(float)
