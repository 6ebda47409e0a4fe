"""How far a figure moves with the training seed, and whether a difference is more than that."""

import statistics
from collections.abc import Iterable
from typing import NamedTuple


class Spread(NamedTuple):
    mean: float
    deviation: float  # the sample standard deviation; 0 for a single value, which shows none
    count: int  # type: ignore[assignment]  # it hides tuple.count


def spread_of(values: Iterable[float]) -> Spread:
    """Of one figure under each seed."""
    figures = list(map(float, values))
    if not figures:
        raise ValueError("a spread needs at least one value")
    deviation = statistics.stdev(figures) if len(figures) > 1 else 0.0
    return Spread(statistics.mean(figures), deviation, len(figures))


def is_beyond(a: Spread, b: Spread) -> bool:
    """Whether the means differ, either way, by more than the sum of the two deviations."""
    return abs(a.mean - b.mean) > a.deviation + b.deviation
