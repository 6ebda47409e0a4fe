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
    style=Regression(
        bias=0.42,
        terms={
            "is_copy": (-1.96, 0.322),
            "is_idle": (-1.101, 0.298),
            "copy_nll": (-0.824, 2.655),
            "rivals_edit": (-0.106, -0.304),
            "timidity": (-0.46, 0.264),
            "left": (-0.317, 0.399),
            "length": (-0.541, 2.797),
        },
    ),
    faithful=Regression(
        bias=1.41,
        terms={
            "nll": (-1.013, 0.328),
            "faithful": (0.317, 4.58),
            "agreement": (0.524, 0.14),
            "dropped": (-0.689, 0.311),
            "lost": (-0.52, 0.076),
        },
    ),
)

OF_STUDENTS = Weights(
    style=Regression(
        bias=-0.48,
        terms={"is_copy": (-3.081, 0.63), "copy_odds": (0.8, -0.47), "rivals_edit": (-0.431, -0.38)},
    ),
    faithful=Regression(bias=0.97, terms={"excess_nll": (-1.796, 0.014)}),
)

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
