"""The workspace's views, for a user's own SQL."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from restyle.artifacts.disk import overwritten
from restyle.config.params import Params
from restyle.errors import RestyleError, warn
from restyle.tasks.report.artifacts import QUERIES, Artifacts
from restyle.tasks.report.views import VIEWS
from restyle.text.controls import visible


def open_views(params: Params, stale: Collection[str]) -> duckdb.DuckDBPyConnection:
    """Says what it leaves out."""
    artifacts = Artifacts(params, stale, may_be_empty=True)
    reasons = {
        "were not made from today's settings and data": artifacts.stale,
        "are missing": artifacts.unscored,
    }
    for reason, runs in reasons.items():
        if runs:
            warn(f"the views leave out {', '.join(runs)}, whose scores {reason}. To make them: restyle run")
    for gap in artifacts.metric_gaps:
        warn(gap)
    # Local files stay in reach, but no address does, so not even INSTALL fetches anything.
    artifacts.database.execute("SET allowed_directories = ['/']; SET enable_external_access = false")
    return artifacts.database


def reports_query(name: str) -> str:
    files = {path.stem: path for path in sorted(QUERIES.glob("*.sql"))}
    if name not in files:
        raise RestyleError(f"the report's queries are {', '.join(files)}, and not {name!r}")
    return files[name].read_text(encoding="utf-8")


def save_views(database: duckdb.DuckDBPyConnection, path: Path) -> None:
    """As tables, in a format that DuckDB has read since version 1.2."""
    if path.suffix != ".duckdb":
        raise RestyleError(f"--database needs a name that ends in .duckdb, not {path}")
    with overwritten(path) as draft:
        literal = str(draft).replace("'", "''")  # ATTACH takes no parameter
        database.execute(f"ATTACH '{literal}' AS saved (STORAGE_VERSION 'v1.2.0')")
        for name in VIEWS:
            database.execute(f"CREATE TABLE saved.{name} AS FROM {name}")
        database.execute("DETACH saved")


@contextmanager
def sql_errors() -> Iterator[None]:
    """DuckDB's message on one line, without the excerpt and the advice that follow it."""
    try:
        yield
    except duckdb.Error as error:
        raise RestyleError(visible(" ".join(str(error).partition("\n\n")[0].split()))) from error
