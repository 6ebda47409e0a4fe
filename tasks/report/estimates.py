"""Every measure of every system, with its interval and paired tests, for the queries to arrange."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from restyle.artifacts.parquet import column
from restyle.metrics.bleu import corpus_bleu
from restyle.metrics.bootstrap import compare, interval, resampling_weights
from restyle.metrics.custom import PREFIX, metric_named
from restyle.metrics.recalibration import Chances
from restyle.metrics.spread import Spread, is_beyond, spread_of
from restyle.metrics.summary import BLEUS, bleu_statistics, measures, statistics
from restyle.tasks.report.entries import SYSTEM

DIRECTION = column("direction", pa.int32(), "0 is the whole test set, and any other number one direction")
ESTIMATES = pa.schema(
    [
        SYSTEM,
        DIRECTION,
        column("measure", pa.string(), "Such as `acceptable` or `multi_bleu`. A plugin's is `metric_NAME`"),
        column("value", pa.float64(), "The mean over the system's runs. Rates are percentages"),
        column("low", pa.float64(), "The lower end of its 95% bootstrap interval"),
        column("high", pa.float64(), "The upper end"),
        column("spread", pa.float64(), "The sample standard deviation over the runs. Null with one run"),
        column("is_best", pa.bool_(), "No rival does better. `copy` and `human` are never the best"),
        column("p", pa.float64(), "Of a paired test against the best"),
        column("is_within_spread", pa.bool_(), "It is no further from the best than their spreads together"),
        column(
            "gain",
            pa.struct([(name, pa.float64()) for name in ("value", "low", "high", "p")]),
            "The difference from its parent, with an interval and a paired test",
        ),
        column("is_gain_within_spread", pa.bool_(), "That difference is within their spreads together"),
        column("by_run", pa.map_(pa.string(), pa.float64()), "Each run's value"),
        column(
            "draws",
            pa.list_(pa.float64()),
            "For `acceptable`, `usable` and `joint` in direction 0, the value and then each resample's",
        ),
    ]
)
STRENGTHS = pa.schema(
    [
        SYSTEM,
        column("strength", pa.float64(), "The strength that it rewrote at"),
        *(
            column(name, pa.float64(), "As in the leaderboard, at that strength")
            for name in ("accuracy", *BLEUS)
        ),
    ]
)

HEADLINES = ("acceptable", "usable", "joint")  # the scores of earlier releases have only the later ones
_LOWER_IS_BETTER = ("ppl", "ppl_paper", "unknown")
UNRANKED_KINDS = ("copy", "human")  # never "the best"

Entry = Mapping[str, Any]


def is_ranked(entry: Entry) -> bool:
    """A system that was scored on a sample cannot be tested against those that were scored on all."""
    return entry["kind"] not in UNRANKED_KINDS and not entry["sample"]


class Measured(NamedTuple):
    """One measure of one system. `draws` are the mean over its runs: on the test set, then each resample."""

    draws: np.ndarray
    by_run: dict[str, float]

    @classmethod
    def of(cls, runs: Mapping[str, np.ndarray]) -> "Measured":
        return cls(np.mean([*runs.values()], 0), {run: draws[0] for run, draws in runs.items()})

    @property
    def spread(self) -> Spread:
        return spread_of(self.by_run.values())


def estimate(
    entries: Sequence[Entry],
    scores: Mapping[str, Mapping[str, pa.Table]],
    directions: Sequence[np.ndarray],
    chances: Mapping[str, Chances],
    resamples: int,
    seed: int,
) -> pa.Table:
    """`scores` are by system and run, `chances` by run, and `directions` are masks over the test cases.

    All runs share each resample, which pairs the tests.
    """
    runs = [(system, run, table) for system, by_run in scores.items() for run, table in by_run.items()]
    columns = {run: statistics(table) for _, run, table in runs}
    rows: list[dict[str, Any]] = []
    for direction, chosen in enumerate(directions):
        weights, place = resampling_weights(int(chosen.sum()), resamples, seed), chosen.cumsum() - 1
        draws: dict[str, dict[str, dict[str, np.ndarray]]] = {}
        for system, run, table in runs:
            cases = table["case"].to_numpy()
            selected = {name: counts[chosen[cases]] for name, counts in columns[run].items()}
            drawn = weights[:, place[cases[chosen[cases]]]]
            read = {"acceptable": chances[run].of(chosen[cases]).draws(drawn)} if chances else {}
            for measure, values in (measures(selected, drawn) | read).items():
                if not np.isnan(values[0]):
                    draws.setdefault(measure, {}).setdefault(system, {})[run] = values
        for measure, by_system in draws.items():
            measured = {system: Measured.of(by_run) for system, by_run in by_system.items()}
            is_kept = direction == 0 and measure in HEADLINES
            rows += (
                row | {"direction": direction, "draws": measured[row["system"]].draws if is_kept else None}
                for row in _compared(measure, measured, entries)
            )
    return pa.Table.from_pylist(rows, ESTIMATES)


def _compared(
    measure: str, measured: Mapping[str, Measured], entries: Sequence[Entry]
) -> Iterator[dict[str, Any]]:
    entries = [entry for entry in entries if entry["system"] in measured]
    rivals = [entry["system"] for entry in entries if is_ranked(entry)]
    sign = 1 if _is_higher_better(measure) else -1
    best = max(rivals, key=lambda system: sign * measured[system].draws[0]) if len(rivals) > 1 else None
    for entry in entries:
        system = entry["system"]
        result, parent = measured[system], measured.get(entry.get("parent", ""))
        leader = measured[best] if best and system in rivals else None
        low, high = interval(result.draws)
        against_best = compare(result.draws, leader.draws) if leader else None
        yield {
            "system": system,
            "measure": measure,
            "value": result.draws[0],
            "low": low,
            "high": high,
            "spread": result.spread.deviation if result.spread.count > 1 else None,
            "is_best": against_best is not None and against_best.difference == 0,
            "p": against_best.p if against_best and system != best else None,
            "is_within_spread": leader is not None and not is_beyond(result.spread, leader.spread),
            "gain": tuple(compare(result.draws, parent.draws)) if parent else None,
            "is_gain_within_spread": parent is not None and not is_beyond(result.spread, parent.spread),
            "by_run": list(result.by_run.items()),
        }


def _is_higher_better(measure: str) -> bool:
    if measure.startswith(PREFIX):
        return metric_named(measure.removeprefix(PREFIX)).higher_is_better
    return measure not in _LOWER_IS_BETTER


def by_strength(sweeps: Mapping[str, pa.Table]) -> pa.Table:
    rows = []
    for system, table in sweeps.items():
        for strength in np.unique(table["strength"]):
            part = table.filter(table["strength"].to_numpy() == strength)
            bleus = {name: float(corpus_bleu(bleu_statistics(part[name]).sum(0))) for name in BLEUS}
            accuracy = 100 * part["accurate"].to_numpy().mean()
            defined = {name: value for name, value in bleus.items() if not np.isnan(value)}
            rows.append({"system": system, "strength": strength, "accuracy": accuracy, **defined})
    return pa.Table.from_pylist(rows, STRENGTHS)
