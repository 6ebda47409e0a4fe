"""Where the judges and their scores are kept, and what can be said of a judge without loading it."""

from pathlib import Path
from typing import Any

from restyle.storage.disk import read_json
from restyle.workspace import layout

STYLE, NGRAM, EXTRA = "style", "ngram", "extra"
FACTS = "judge.json"
COUNTS = "counts.parquet"

# In folders, where no system's name can collide with them.
SOURCE_SURPRISALS = layout.SCORES / "cases" / "surprisals.parquet"
HUMAN_SCORES = layout.SCORES / "cases" / "human.parquet"
SWEPT_SCORES = layout.SCORES / "sweeps"

WEAK_BELOW = 85.0  # per cent of the dev sentences


def judge_facts(folder: Path, judge: str = STYLE) -> dict[str, Any]:
    """A style judge's `model`, `styles`, `dev_accuracy` and `dev_sentences`, and whether it is `weak`."""
    facts = read_json(folder / judge / FACTS)
    return facts | {"weak": facts["dev_accuracy"] < WEAK_BELOW}


def arpa_name(style_id: int) -> str:
    """By number, since a style's name need not be a file's."""
    return f"{style_id}.arpa"
