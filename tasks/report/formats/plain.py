"""A table as CSV and as Markdown."""

import csv
import io
from collections.abc import Iterable
from typing import Any

from restyle.files.markdown import escaped_for_markdown
from restyle.tasks.report.tables import Listing, Table

_MARKS = {"": "%s", "best": "**%s**", "tied": "*%s*"}


def as_csv(table: Table) -> Listing:
    """An estimate takes three columns: `NAME`, `NAME_low` and `NAME_high`; with seeds, also `NAME_spread`."""
    rows = [_csv_line(field.value(row) for field in table.fields) for row in table.rows]
    return Listing([_csv_line(field.key for field in table.fields), *[None] * len(rows)], rows)


def _csv_line(values: Iterable[Any]) -> str:
    text = io.StringIO()
    csv.writer(text).writerow(map(_csv_value, values))
    return text.getvalue().removesuffix("\r\n")


def _csv_value(value: Any) -> Any:
    if isinstance(value, str):
        return "'" + value if value.lstrip().startswith(("=", "+", "-", "@")) else value  # not a formula
    return round(value, 4) if isinstance(value, float) else value


def as_markdown(table: Table) -> Listing:
    fields = table.fields_on_paper
    cells = ([field.cell(row) for field in fields] for row in table.rows)
    rows = [
        _markdown_line(_MARKS[cell.mark] % escaped_for_markdown(cell.text) for cell in row) for row in cells
    ]
    header = _markdown_line(escaped_for_markdown(field.title) for field in fields)
    rule = _markdown_line("---" if field.is_text else "---:" for field in fields)
    return Listing([header, rule, *[None] * len(rows), "", escaped_for_markdown(table.caption)], rows)


def _markdown_line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
