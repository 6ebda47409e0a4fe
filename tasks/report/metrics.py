"""The values of plugins' metrics, beside the scores of the same rewrites."""

import pyarrow as pa

from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.scores import METRIC_VALUES
from restyle.config.params import Params
from restyle.metrics.custom import PREFIX, fingerprint, metric_named, values_path
from restyle.metrics.sample import sampled_cases

Scores = dict[str, dict[str, pa.Table]]  # by system and run


def with_metrics(params: Params, scores: Scores) -> tuple[Scores, list[tuple[str, str, pa.Table]], list[str]]:
    """The scores with a column for each metric; the same values by run and metric; and notes of gaps.

    A system has a metric only if all its runs do, since its figure is their mean.
    """
    scores, apart, gaps = {system: dict(runs) for system, runs in scores.items()}, [], []
    for name in params.metrics:
        lacking = []
        for system, runs in scores.items():
            values = {run: _current(params, name, run, table) for run, table in runs.items()}
            if any(column is None for column in values.values()):
                lacking.append(system)
                continue
            for run, column in values.items():
                runs[run] = runs[run].append_column(PREFIX + name, column)
                apart.append((run, name, pa.table({"case": runs[run]["case"], "value": column})))
        if lacking:
            names = ", ".join(lacking)
            gaps.append(f"The metric {name} is missing or out of date for {names}: run `restyle run`.")
    return scores, apart, gaps


def _current(params: Params, name: str, run: str, scores: pa.Table) -> pa.ChunkedArray | None:
    is_human = run not in (*params.runs, *params.external)
    if not (path := values_path(name, None if is_human else run)).exists():
        return None
    stored, rows = read_table(path, METRIC_VALUES), scores.select(["output", "attempt"]).to_pylist()
    cases = [*sampled_cases(None if is_human else params.test_rows_of(run)).values()]
    judged = metric_named(name).judged(cases, None if is_human else rows)
    is_current = set(stored["inputs"].to_pylist()) == {fingerprint(params.metric_config(name), *judged)}
    return stored["value"] if is_current else None
