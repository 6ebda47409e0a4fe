"""What a workspace needs besides a preset, to run each paper's method and nothing else."""

from typing import Any

from restyle.workspace.recommend import Suited, estimated_seconds

FAITHFUL = "faithful"

_DECODING: dict[str, dict[str, Any]] = {
    "tsst": {"greedy": True},
    # Algorithm 2 and Eq. 12: one word from each operator, and whole sentences for the language models.
    "pto": {
        "p_stop": 0.85,
        "eta": 12.0,  # chosen on Yelp's dev set; the authors' 3 goes with a score for each word
        "p_target": 0,
        "steps": 3,
        "window": 1,
        "words": 1,
        "shortlist": 7,
        "reach": 99,
        "word_bonus": 0,
        "policy": 0,
        "content": 0,
    },
}
WORDS = 2000
_SECONDS = (120, 0.15, 2700)  # at least, for each sentence, and at most, as measured for docs/claims.md


def papers_settings(preset: str) -> dict[tuple[str, ...], Any]:
    """Changes to the default `params.yaml`. Our own presets have none."""
    if preset not in (FAITHFUL, "paper"):
        return {}
    changes: dict[tuple[str, ...], Any] = {
        ("decoding", method, key): value for method, own in _DECODING.items() for key, value in own.items()
    }
    changes["checking", "leave_alone"] = False
    if preset == FAITHFUL:
        changes |= {
            ("systems",): {name: {"method": name} for name in ("pto", "tsst")},
            ("variants",): {},
            ("data", "vocabulary_limit"): WORDS,
            ("release", "system"): "pto",
        }
    return changes


def faithful_choice(sentences: int) -> Suited:
    why = "the faithful preset has only the papers' two methods"
    return Suited("pto", why, estimated_seconds(_SECONDS, sentences, 1))
