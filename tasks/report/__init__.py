"""The comparison report: SQL over the scores, shown as one page, with tables and charts beside it."""

from restyle.config.params import Params


def run(params: Params) -> None:
    # Imported here, so that `summary.show` alone loads neither DuckDB nor Matplotlib.
    from restyle.tasks.report.build import build
    from restyle.tasks.report.summary import show

    build(params)
    show(params)
