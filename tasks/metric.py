"""Apply a plugin's metric to one run's rewrites, or with no name to the human ones."""

from restyle.artifacts.parquet import write_table
from restyle.artifacts.schemas.outputs import read_outputs_of
from restyle.artifacts.schemas.scores import METRIC_VALUES
from restyle.config.params import Params
from restyle.metrics.custom import fingerprint, metric_named, values_of, values_path
from restyle.metrics.sample import sampled_cases


def run(params: Params, metric: str, name: str | None = None) -> None:
    config = params.metric_config(metric)
    cases = [*sampled_cases(params.test_rows_of(name) if name else None).values()]
    rows = None if name is None else read_outputs_of(name, cases).to_pylist()
    cases, texts = metric_named(metric).judged(cases, rows)
    inputs = [fingerprint(config, cases, texts)] * len(cases)
    values = values_of(metric, config, cases, texts)
    write_table(values_path(metric, name), METRIC_VALUES, {"value": values, "inputs": inputs})
