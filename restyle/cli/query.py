import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from restyle.errors import RestyleError


def query(
    sql: Annotated[
        str | None, Argument(metavar="SQL", help="DuckDB's SQL, or - to read it from standard input.")
    ] = None,
    output: Annotated[Path | None, Option(help="The file to write. Its suffix chooses the format.")] = None,
    csv: Annotated[bool, Option("--csv", help="Print CSV in place of a table.")] = False,
    show: Annotated[
        str | None, Option(metavar="NAME", help="Print one of the report's queries, such as leaderboard.")
    ] = None,
    database: Annotated[
        Path | None, Option(metavar="FILE.duckdb", help="Save all the views, for DuckDB in a notebook.")
    ] = None,
) -> None:
    """Run SQL over the scores, outputs, curves, costs and releases. `SHOW TABLES` lists the views."""
    from restyle.config.params import load_params
    from restyle.files.sinks import check_output
    from restyle.sql.database import open_views, reports_query, save_views, sql_errors
    from restyle.sql.results import table_lines, write_result
    from restyle.workspace.staleness import stale_runs

    if [sql, show, database].count(None) != 2:
        raise RestyleError('give one of SQL, --show and --database, as in: restyle query "FROM entries"')
    if sql is None and (output or csv):
        raise RestyleError("--output and --csv are for the result of SQL")
    if show is not None:
        print(reports_query(show), end="")
        return
    check_output(output, None)
    text = sys.stdin.buffer.read().decode("utf-8-sig", "surrogateescape") if sql == "-" else sql or ""
    if text != text.encode(errors="replace").decode():
        raise RestyleError("the SQL is not UTF-8")
    views = open_views(params := load_params(), stale_runs(params))
    with sql_errors():
        if database:
            save_views(views, database)
        elif (result := views.sql(text)) is None:
            raise RestyleError("the SQL must end with a query, such as SELECT")
        elif output or csv:
            write_result(result, output)
        else:
            print(*table_lines(result), sep="\n")
