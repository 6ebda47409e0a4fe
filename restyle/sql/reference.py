"""`python -m restyle.sql.reference docs/sql.md` writes that page's last section from the schemas."""

import sys
from pathlib import Path

from restyle.artifacts.disk import write_text
from restyle.artifacts.parquet import meaning_of
from restyle.metrics.database import connect
from restyle.tasks.report.views import VIEWS

_MARK = "<!-- The rest is written by `python -m restyle.sql.reference docs/sql.md`. -->\n"


def with_reference(page: str) -> str:
    lines, database = [page.partition(_MARK)[0] + _MARK], connect()
    for name, view in VIEWS.items():
        lines += [f"### {name}", "", view.meaning, "", "| Column | Type | Meaning |", "|---|---|---|"]
        shown = database.from_arrow(view.table())
        for column, kind, field in zip(shown.columns, shown.types, view.columns, strict=True):
            lines.append(f"| `{column}` | `{str(kind).replace(chr(34), '')}` | {meaning_of(field)} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    path = Path(sys.argv[1])
    write_text(path, with_reference(path.read_text(encoding="utf-8")))
