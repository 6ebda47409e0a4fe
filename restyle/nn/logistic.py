"""Logistic regression with an L2 penalty, on dense or sparse inputs."""

from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

_ON_THE_BIAS = 1e-3  # of the penalty; it keeps the bias finite where all labels are the same


def fit_logistic(
    inputs: Any, labels: np.ndarray, penalty: float, *, balanced: bool = False, rising: bool = False
) -> np.ndarray:
    """The bias, then the slopes. With `balanced` both labels weigh the same, and `rising` slopes are >= 0."""
    signs, weights = np.where(labels, 1.0, -1.0), np.ones(len(labels))
    if balanced:
        weights = 0.5 / np.where(labels, np.mean(labels), 1 - np.mean(labels))
    penalties = np.r_[_ON_THE_BIAS, np.full(inputs.shape[1], penalty)]

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        margins = signs * (values[0] + inputs @ values[1:])
        errors = -signs * weights * expit(-margins)
        total = -weights @ log_expit(margins) + penalties @ values**2 / 2
        return total, np.r_[errors.sum(), inputs.T @ errors] + penalties * values

    bounds = [(None, None), *[(0, None)] * inputs.shape[1]] if rising else None
    return minimize(loss, np.zeros(len(penalties)), jac=True, method="L-BFGS-B", bounds=bounds).x
