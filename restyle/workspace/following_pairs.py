"""The settings under which graft follows a user's pairs, outside English.

They were chosen on the dev sets of `cocoa` and `ru-detox`.
"""

from typing import Any

_EDITOR = {"steps": 2000, "epochs": 25, "batch": 32, "rate": 0.003}
_CRITIC = {"steps": 1500, "epochs": 10, "batch": 32, "rate": 0.004}
_UNUSED = ("awkward", "margin", "clauses", "rare_removed", "added", "unlike", "gain", "stranded")
# The editor knows best: language models of so few sentences are good only for close calls.
_SCORE = {"editor": 1, "style": 1.5, "removed": 2.5, "marks": 1, "deleted": 0.6, "fluency": 0.35, "length": 2}
_DECODING = {
    "beam": 16,
    "candidates": 16,
    "shortlists": [8, 6],
    "boldness": 10,
    "spelling": 1.6,
    "score": _SCORE | dict.fromkeys(_UNUSED, 0),
}
# The checker was calibrated on short English sentences, and finds fault with most good rewrites here.
CHECKING = {"leave_alone": False, "min_quality": 0.3}


FOLLOWING_PAIRS: dict[tuple[str, ...], Any] = {
    ("systems", "graft"): {"from_pairs": _EDITOR, "critic": {"budget": _CRITIC}},
    ("decoding", "graft"): _DECODING,
}
