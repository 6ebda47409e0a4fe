"""Apply a plugin's metric to one run's rewrites, or with no name to the human ones."""

from restyle.artifacts import layout
from restyle.artifacts.parquet import read_table, write_table
from restyle.artifacts.schemas.corpus import read_cases
from restyle.artifacts.schemas.outputs import OUTPUTS
from restyle.artifacts.schemas.scores import METRIC_VALUES
from restyle.config.params import Params
from restyle.errors import RestyleError
from restyle.metrics.custom import fingerprint, metric_named, values_of, values_path


def run(params: Params, metric: str, name: str | None = None) -> None:
    config, cases, rows = params.metric_config(metric), read_cases(), None
    if name is not None:
        rows = read_table(path := layout.OUTPUTS / f"{name}.parquet", OUTPUTS).to_pylist()
        if [(row["source"], row["target"]) for row in rows] != [(case.source, case.target) for case in cases]:
            raise RestyleError(f"{path} is not of today's test set: bring it up to date with `restyle run`")
    cases, texts = metric_named(metric).judged(cases, rows)
    inputs = [fingerprint(config, cases, texts)] * len(cases)
    values = values_of(metric, config, cases, texts)
    write_table(values_path(metric, name), METRIC_VALUES, {"value": values, "inputs": inputs})
