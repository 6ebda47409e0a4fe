"""The comparison report: SQL over the scores, shown as one page, with tables and charts beside it.

- entries.py lists what is compared, and estimates.py adds intervals and paired tests.
- artifacts.py loads all that into DuckDB, for the SQL in queries/.
- metrics.py adds the values of plugins' metrics to the scores.
- contents.py makes the tables, of the types in tables.py and with columns.py. formats/ writes them as files.
- answer.py is the first screen, with the gate's word from ruling.py and the estimate's grounds from basis.py.
- examples.py picks rewrites to show, and charts/ draws.
- history.py is the section on releases, and provenance.py says what produced the figures.
- build.py fills in templates/ and writes every file, and summary.py prints a run's last lines.
"""

from restyle.config.params import Params


def run(params: Params) -> None:
    # Imported here, so that `summary.show` alone loads neither DuckDB nor Matplotlib.
    from restyle.tasks.report.build import build
    from restyle.tasks.report.summary import show
    from restyle.workspace.staleness import stale_runs

    build(params, stale_runs(params))
    show(params)
