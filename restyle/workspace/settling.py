"""Settings that are worked out from a user's data once, and stored, so that no later run guesses again."""

import ast
import re
from collections.abc import Mapping, Sequence
from contextlib import chdir, suppress
from pathlib import Path
from typing import Any, get_args

from restyle.artifacts import layout
from restyle.artifacts.disk import read_json
from restyle.config.params import Params
from restyle.corpora.settings import Benchmark, DataConfig
from restyle.errors import RestyleError

Changes = dict[tuple[str, ...], Any]

_QUOTED = r"""('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""


def data_settings(data: DataConfig, chosen: Mapping[str, list[str]], styles: Sequence[str]) -> Changes:
    """The columns that were read and the styles' spellings, where `data` does not have them yet."""
    values: dict[str, Any] = {key: names[0] if len(names) == 1 else names for key, names in chosen.items()}
    if styles and not data.small_start:  # which lists its styles itself
        values["styles"] = list(styles)
    return {("data", key): value for key, value in values.items() if getattr(data, key) is None}


def unsettled(root: Path, params: Params) -> Changes:
    """What a workspace has left open, as it was when it last trained."""
    if params.data.benchmark:
        return {}
    changes: Changes = {}
    # If the data or the encoder is out of reach, a run will say so, and a later command tries again.
    with chdir(root), suppress(RestyleError):
        if summary := _last_summary():
            chosen = summary["chosen"] if "chosen" in summary else _chosen_in(summary["columns"])
            changes |= data_settings(params.data, chosen, _live_styles() or summary["styles"])
        if params.evaluation.keeps is None:
            changes["evaluation", "keeps"] = _keeps(params, summary)
    return changes


def _last_summary() -> dict[str, Any] | None:
    with suppress(OSError, ValueError):
        summary = read_json(layout.SUMMARY)
        return None if summary["name"] in get_args(Benchmark) else summary
    return None


def _chosen_in(lines: Sequence[str]) -> dict[str, list[str]]:
    """A summary of an earlier release has the columns only in words."""
    patterns = {role: f"[:,] {role} from {_QUOTED}" for role in ("text", "label", "reference")}
    patterns["pair_columns"] = f": pairs of {_QUOTED} and {_QUOTED}"
    chosen = {}
    for key, pattern in patterns.items():
        quoted = (name for line in lines for match in re.finditer(pattern, line) for name in match.groups())
        if names := list(dict.fromkeys(map(ast.literal_eval, quoted))):
            chosen[key] = names
    return chosen


def _live_styles() -> list[str]:
    """Clients know the styles as the live release spells them."""
    with suppress(OSError, ValueError, KeyError):
        return read_json(layout.RELEASES / "live" / "model.json")["styles"]
    return []


def _keeps(params: Params, summary: Mapping[str, Any] | None) -> str:
    from restyle.artifacts.parquet import read_table
    from restyle.artifacts.schemas.corpus import SENTENCES
    from restyle.corpora.preparing import load_dataset
    from restyle.workspace.sentiment import is_sentiment

    if summary and layout.JUDGE_TRAIN.exists():
        styles, sentences = summary["styles"], read_table(layout.JUDGE_TRAIN, SENTENCES)
    else:
        dataset = load_dataset(params.data)
        styles, sentences = dataset.styles, dataset.train
    return "topic" if is_sentiment(params, styles, sentences) else "meaning"
