"""A run's scores, as a table artifact. It holds no sentences."""

from collections.abc import Iterable
from pathlib import Path

from prefect.artifacts import create_table_artifact

from restyle.artifacts import layout
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.scores import SCORES
from restyle.metrics.summary import summarise
from restyle.workspace.staleness import SCORING_STAGES

_MEASURES = (
    "acceptable",
    "usable",
    "style",
    "meaning",
    "fluency",
    "joint",
    "accuracy",
    "self_bleu",
    "ref_bleu",
)


def publish_scores(stages: Iterable[str]) -> None:
    """Of the scoring stages among these, which are up to date. Other files of scores may not be."""
    names = [name for kind, _, name in (stage.partition("@") for stage in stages) if kind in SCORING_STAGES]
    if names:
        create_table_artifact(
            list(map(_row, names)), key="restyle-scores", description=f"Scores: {Path.cwd()}"
        )


def _row(name: str) -> dict[str, str | float | None]:
    found = summarise(read_table(layout.SCORES / f"{name}.parquet", SCORES))
    return {"system": name} | {
        measure: None if (value := found[measure]) is None else round(value, 1) for measure in _MEASURES
    }
