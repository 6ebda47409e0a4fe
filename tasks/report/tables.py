"""A table of results, and how it is written as Markdown, LaTeX and CSV."""

import csv
import io
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "→": r"$\to$"},
}


class Column(NamedTuple):
    key: str
    title: str
    digits: int | None = None  # None for text
    meaning: str = ""
    with_interval: bool = False  # on paper too, where there is no room for every column's


class Cell(NamedTuple):
    text: str
    interval: str = ""
    mark: str = ""  # "best", or "tied" when a paired test cannot tell it from the best


@dataclass(frozen=True)
class Table:
    """A value is text, a number, None, or an estimate: a mapping with `value`, `low` and `high`."""

    name: str
    title: str
    offered: Sequence[Column]
    rows: Sequence[Mapping[str, Any]]
    notes: Sequence[str] = ()

    @property
    def columns(self) -> list[Column]:
        """Those that have anything to show."""
        return [c for c in self.offered if any(row.get(c.key) not in (None, "") for row in self.rows)]

    def cells(self) -> list[list[Cell]]:
        columns = self.columns
        return [[_cell(row.get(column.key), column) for column in columns] for row in self.rows]


def _cell(value: Any, column: Column) -> Cell:
    if value is None:
        return Cell("" if column.digits is None else "–")
    if column.digits is None or isinstance(value, str):
        return Cell(" ".join(str(value).split()))
    if not isinstance(value, Mapping):
        return Cell(f"{value:.{column.digits}f}")
    middle, low, high = (f"{value[key]:.{column.digits}f}" for key in ("value", "low", "high"))
    is_tied = "is_best" in value and (value["p"] or 0) >= 0.05
    return Cell(middle, f"{low}, {high}", "best" if value.get("is_best") else "tied" if is_tied else "")


def _on_paper(table: Table, escape: Callable[[str], str], marks: Mapping[str, str]) -> list[list[str]]:
    columns = table.columns
    lines = [[escape(column.title) for column in columns]]
    for cells in table.cells():
        lines.append(
            [
                marks.get(cell.mark, "%s") % escape(cell.text)
                + (f" [{cell.interval}]" if column.with_interval and cell.interval else "")
                for column, cell in zip(columns, cells, strict=True)
            ]
        )
    return lines


def as_markdown(table: Table) -> str:
    def escape(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|&$~])", r"\\\1", text)

    header, *body = _on_paper(table, escape, {"best": "**%s**", "tied": "*%s*"})
    rule = ["---" if column.digits is None else "---:" for column in table.columns]
    lines = [f"| {' | '.join(line)} |" for line in (header, rule, *body)]
    return "\n\n".join(["\n".join(lines), *map(escape, table.notes)]) + "\n"


def as_latex(table: Table) -> str:
    def escape(text: str) -> str:
        return "".join(_LATEX.get(character, character) for character in text).replace("–", "--")

    header, *body = (
        " & ".join(line) + r" \\"
        for line in _on_paper(table, escape, {"best": r"\textbf{%s}", "tied": r"\textit{%s}"})
    )
    alignment = "".join("l" if column.digits is None else "r" for column in table.columns)
    lines = [
        r"% Needs \usepackage{booktabs} and \usepackage{adjustbox}.",
        r"\begin{table*}",
        r"\centering",
        r"\begin{adjustbox}{max width=\textwidth}",
        rf"\begin{{tabular}}{{{alignment}}}",
        *(r"\toprule", header, r"\midrule", *body, r"\bottomrule"),
        r"\end{tabular}",
        r"\end{adjustbox}",
        rf"\caption{{{escape(' '.join([table.title + '.', *table.notes]))}}}",
        rf"\label{{tab:{table.name}}}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def as_csv(table: Table) -> str:
    """An estimate takes three columns: `NAME`, `NAME_low` and `NAME_high`."""
    fields = []
    for key, *_ in table.columns:
        is_estimate = any(isinstance(row.get(key), Mapping) for row in table.rows)
        fields += [(key, part) for part in (("value", "low", "high") if is_estimate else ("value",))]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(key if part == "value" else f"{key}_{part}" for key, part in fields)
    writer.writerows([_csv_value(row.get(key), part) for key, part in fields] for row in table.rows)
    return text.getvalue()


def _csv_value(value: Any, part: str) -> Any:
    if isinstance(value, Mapping):
        value = value[part]
    if isinstance(value, str):
        return "'" + value if value.lstrip().startswith(("=", "+", "-", "@")) else value  # not a formula
    return round(value, 4) if isinstance(value, float) else value
