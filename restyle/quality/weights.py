"""Logistic regressions, from `benchmarks/estimator.py` and `checker.py`. docs/checker.md says on what."""

from typing import NamedTuple

from restyle.results import Problem

USUAL_NLL = 0.2  # nats a word, for a served teacher that does not give its own


class Regression(NamedTuple):
    bias: float
    terms: dict[str, tuple[float, float]]  # a feature's weight, and its typical value
    rank_penalty: float = 0.0  # for each place down the method's order, which knows more than the features do

    def contributions(self, features: object) -> dict[str, float]:
        """To the log-odds, by each feature. One that is None counts as typical."""
        values = ((name, getattr(features, name), *term) for name, term in self.terms.items())
        return {name: weight * (value - usual) for name, value, weight, usual in values if value is not None}


class Weights(NamedTuple):
    """The estimator's, for one kind of writer."""

    style: Regression
    faithful: Regression


OF_TEACHERS = Weights(
    Regression(
        0.17,
        {
            "is_copy": (-2.299, 0.36),
            "is_idle": (-1.524, 0.308),
            "copy_nll": (-1, 2.5),
            "rivals_edit": (-0.448, -0.136),
            "timidity": (-0.582, 0.19),
            "left": (-0.444, 0.59),
            "length": (-0.697, 2.794),
        },
    ),
    Regression(
        1.17,
        {
            "nll": (-2.298, 0.284),
            "faithful": (0.3, 2),
            "agreement": (0.216, 0.147),
            "dropped": (-0.295, 0.336),
            "lost": (-1.297, 0.084),
        },
    ),
)

OF_STUDENTS = OF_TEACHERS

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
    rank_penalty=0.8,
)

OF_SENTENCES = Regression(
    0.44,
    {
        "nll": (-1.258, 1.042),
        "odds": (0.147, 3.77),
        "source_odds": (-0.042, -5.138),
        "lost": (-0.369, 0.527),
        "shrunk": (-1.566, 0.14),
        "likelihood": (0.159, -5.108),
        "attested": (0.241, 0.375),
        "likeness": (-1.041, 0.508),
        "length": (-0.445, 2.269),
    },
    rank_penalty=0.15,
)

OF_A_TEACHER = Regression(
    1.56,
    {
        "nll": (-0.715, 0.849),
        "odds": (0.058, 2.533),
        "source_odds": (-0.175, -5.523),
        "left": (-0.217, 1.064),
        "added": (-0.039, 1.132),
        "shrunk": (-0.127, 0.122),
        "likelihood": (0.096, -5.549),
        "attested": (0.226, 0.218),
        "likeness": (-0.35, 0.553),
    },
    rank_penalty=0.0,  # it gives one
)

PROBLEMS: dict[Problem, tuple[str, ...]] = {
    "style": ("method_odds", "likeness", "gain", "odds", "left"),
    "fluency": ("damage", "seam", "likelihood", "attested"),
    "meaning": ("removed", "new_share", "lost", "added", "shrunk"),
}
