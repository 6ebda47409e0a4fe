"""The few weights of the judges' estimate that all workspaces share.

benchmarks/acceptance.py fitted them, on model-labelled readings of rewrites of the suite's dev texts.
"""

# Each is a logistic regression: a bias, then a slope for each of the features that acceptance.py names.
WEIGHTS: dict[str, tuple[float, ...]] = {
    "style": (-0.19, 2.86, -0.85, 0.73),
    "faithful": (0.28, 0.54, -0.51),
    "faithful outside English": (-0.09, 2.16),
}

# Outside English nothing judges grammar. This share of the edits that were read there were not `broken`.
UNJUDGED_FLUENCY = 0.83
