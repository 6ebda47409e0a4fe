"""The runs behind each of our rows: one for each seed that has scores."""

from collections.abc import Mapping

import pyarrow as pa

from restyle.config.params import Params
from restyle.metrics.summary import flags

RUNS = pa.schema(
    [
        ("run", pa.string()),
        ("system", pa.string()),  # whose row it counts in
        ("weights", pa.string()),  # the run that was trained for it
        ("seed", pa.string()),  # a label, which may not fit an integer column
        ("place", pa.int32()),
    ]
)


def runs_table(params: Params, runs: list[str]) -> pa.Table:
    rows = [
        {
            "run": run,
            "system": params.owner_of(run),
            "weights": params.system_of(run),
            "seed": str(params.seed_of(run)),
            "place": place,
        }
        for place, run in enumerate(runs)
    ]
    return pa.Table.from_pylist(rows, RUNS)


def flags_of_runs(params: Params, scores: Mapping[str, pa.Table]) -> list[str]:
    """One seed's way of failing flags the system, since it is in the mean."""
    flagged: dict[str, list[str]] = {}
    for run, table in scores.items():
        for flag in flags(table):
            flagged.setdefault(flag, []).append(run)
    return [
        flag if len(runs) == len(scores) else f"{flag} under {_seeds(params, runs)}"
        for flag, runs in flagged.items()
    ]


def _seeds(params: Params, runs: list[str]) -> str:
    return f"seed{'s' * (len(runs) > 1)} {', '.join(str(params.seed_of(run)) for run in runs)}"
