"""A metric from another package, which gives each rewrite a number. docs/extending.md builds one."""

import hashlib
import json
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from restyle.artifacts import layout
from restyle.runtime.plugins import plugin_named
from restyle.settings import Settings

if TYPE_CHECKING:
    from restyle.artifacts.schemas.corpus import Case

PREFIX = "metric_"  # of its measure, so that it can never take the place of one of ours


@dataclass(frozen=True)
class Metric:
    """A system's figure is the mean of its rewrites' numbers, without those that are None or NaN."""

    title: str  # of its column
    score: Callable[[Any, Sequence["Case"], Sequence[str]], Iterable[float | None]]  # settings, cases, texts
    config: type[Settings] = Settings
    meaning: str = ""  # in the report's legend
    digits: int = 2
    higher_is_better: bool = True
    of_attempts: bool = False  # judges the rewrite before the checker, as the papers' measures do

    def judged(
        self, cases: Sequence["Case"], rows: Sequence[Mapping[str, Any]] | None
    ) -> tuple[list["Case"], list[str]]:
        """What `score` is given of a run's rows. With none, each first reference against the others."""
        if rows is not None:
            attempts = (row["attempt"] if self.of_attempts else None for row in rows)
            texts = (
                row["output"] if text is None else text for row, text in zip(rows, attempts, strict=True)
            )
            return list(cases), [text or "" for text in texts]
        rewritten = [case for case in cases if case.references]
        others = [case._replace(references=case.references[1:]) for case in rewritten]
        return others, [case.references[0] for case in rewritten]


def metric_named(name: str) -> Metric:
    plugin = plugin_named("metric", name)
    metric = plugin.load(Metric)
    if not (isinstance(metric.config, type) and issubclass(metric.config, Settings)):
        raise plugin.fault("needs a subclass of restyle.settings.Settings as its config")
    if not callable(metric.score):
        raise plugin.fault("needs a function as its score")
    return metric


def values_of(
    name: str, config: Settings, cases: Sequence["Case"], texts: Sequence[str]
) -> list[float | None]:
    plugin = plugin_named("metric", name)
    given = metric_named(name).score(config, cases, texts) if cases else []
    given = list(given) if isinstance(given, Iterable) else []
    if len(given) != len(cases):
        raise plugin.fault(f"must give a number for each of {len(cases)} rewrites, and gave {len(given)}")
    try:
        values = [math.nan if value is None else float(value) for value in given]
    except (TypeError, ValueError) as error:
        raise plugin.fault(f"gave something other than a number or None: {error}") from error
    if any(map(math.isinf, values)):
        raise plugin.fault("gave an infinite number. Give None where it is not defined")
    return [None if math.isnan(value) else value for value in values]


def values_path(name: str, run: str | None) -> Path:
    """With no run, of the human rewrites."""
    return layout.SCORES / "metrics" / name / f"{run or 'cases/human'}.parquet"


def fingerprint(config: Settings, cases: Sequence["Case"], texts: Sequence[str]) -> str:
    """Stored with the values, so that they are never shown beside other settings or rewrites."""
    inputs = json.dumps([config.model_dump(mode="json"), cases, texts], sort_keys=True)
    return hashlib.sha256(inputs.encode()).hexdigest()[:16]
