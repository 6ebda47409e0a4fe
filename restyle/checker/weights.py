"""The checker's logistic regressions, from `benchmarks/checker.py`. docs/checker.md says on what."""

from typing import NamedTuple

from restyle.results import Problem


class Regression(NamedTuple):
    bias: float
    terms: dict[str, tuple[float, float]]  # a signal's weight, and its typical value


OF_EDITS = Regression(
    -0.27,
    {
        "method_odds": (0.057, 4.262),
        "likeness": (-1.847, 0.464),
        "removed": (0.133, 2.106),
        "gain": (0.414, 3.306),
        "damage": (-0.218, -0.558),
        "seam": (-0.171, -2.041),
        "likelihood": (0.202, -4.758),
        "attested": (0.263, 0.486),
        "new_share": (-6.035, 0.173),
        "length": (-1.415, 2.174),
    },
)

OF_SENTENCES = Regression(0.5, {"method_odds": (0.2, 3.0), "doubt": (-1.0, 0.5)})

PROBLEMS: dict[Problem, tuple[str, ...]] = {
    "style": ("method_odds", "likeness", "gain", "odds", "left"),
    "fluency": ("damage", "seam", "likelihood", "attested"),
    "meaning": ("removed", "new_share", "lost", "added", "shrunk"),
}
