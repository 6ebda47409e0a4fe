"""Every measure of every system, with its interval and paired tests, for the queries to arrange."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from restyle.metrics.bleu import corpus_bleu
from restyle.metrics.bootstrap import compare, interval, resampling_weights
from restyle.metrics.summary import BLEUS, bleu_statistics, measures, statistics

ESTIMATES = pa.schema(
    [
        ("direction", pa.int32()),  # 0 is all of them together
        ("system", pa.string()),
        ("measure", pa.string()),
        *((name, pa.float64()) for name in ("value", "low", "high")),
        ("is_best", pa.bool_()),
        ("p", pa.float64()),  # against the best
        (
            "gain",
            pa.struct([(name, pa.float64()) for name in ("value", "low", "high", "p")]),
        ),  # on its parent
        ("draws", pa.list_(pa.float64())),  # for a paired test of any two systems, on a headline
    ]
)
STRENGTHS = pa.schema(
    [("system", pa.string()), *((name, pa.float64()) for name in ("strength", "accuracy", *BLEUS))]
)

_HEADLINES = ("usable", "joint")
_LOWER_IS_BETTER = ("ppl", "ppl_paper", "unknown")
YARDSTICKS = ("copy", "human")  # never "the best"

Entry = Mapping[str, Any]


def estimate(
    entries: Sequence[Entry],
    scores: Mapping[str, pa.Table],
    directions: Sequence[np.ndarray],
    resamples: int,
    seed: int,
) -> pa.Table:
    """`directions` are masks over the test cases. All systems share each resample, which pairs the tests."""
    columns = {system: statistics(table) for system, table in scores.items()}
    rows: list[dict[str, Any]] = []
    for direction, chosen in enumerate(directions):
        weights, place = resampling_weights(int(chosen.sum()), resamples, seed), chosen.cumsum() - 1
        draws: dict[str, dict[str, np.ndarray]] = {}
        for system, table in scores.items():
            cases = table["case"].to_numpy()
            own = {name: column[chosen[cases]] for name, column in columns[system].items()}
            for measure, values in measures(own, weights[:, place[cases[chosen[cases]]]]).items():
                if not np.isnan(values[0]):
                    draws.setdefault(measure, {})[system] = values
        for measure, by_system in draws.items():
            kept = by_system if direction == 0 and measure in _HEADLINES else {}
            rows += (
                row | {"direction": direction, "draws": kept.get(row["system"])}
                for row in _compared(measure, by_system, entries)
            )
    return pa.Table.from_pylist(rows, ESTIMATES)


def _compared(
    measure: str, draws: Mapping[str, np.ndarray], entries: Sequence[Entry]
) -> Iterator[dict[str, Any]]:
    measured = [entry for entry in entries if entry["system"] in draws]
    rivals = [entry["system"] for entry in measured if entry["kind"] not in YARDSTICKS]
    sign = -1 if measure in _LOWER_IS_BETTER else 1
    best = max(rivals, key=lambda system: sign * draws[system][0]) if len(rivals) > 1 else None
    for entry in measured:
        system, parent = entry["system"], entry.get("parent", "")
        own = draws[system]
        low, high = interval(own)
        against_best = compare(own, draws[best]) if best and system in rivals else None
        yield {
            "system": system,
            "measure": measure,
            "value": own[0],
            "low": low,
            "high": high,
            "is_best": against_best is not None and against_best.difference == 0,
            "p": against_best.p if against_best and system != best else None,
            "gain": tuple(compare(own, draws[parent])) if parent in draws else None,
        }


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
