"""Keep the docs' tables true to `reports/benchmarks`, which has one CSV file a benchmark.

With no arguments, write every table again. With `BENCHMARK RUN FILE...`, first take the figures in those CSV
files, such as a workspace's `reports/tables/leaderboard.csv`. What no table shows is not kept.

A table follows a comment that says what it shows:
`<!-- results {of: yelp, run: main, rows: [graft, copy], columns: {system: System, usable: Usable}} -->`
With `spreads: [usable]` in it, a row that has `usable_spread` shows "mean ± deviation".
"""

import csv
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).resolve().parents[1]

_TABLE = re.compile(r"(<!-- results (\{.*?\}) -->\n)(?:\|[^\n]*\n)*", re.DOTALL)
_TEXTS = ("system", "learnt_from")
_DIGITS = {"gm": 2, "minutes": 0, "read": 0, "kappa": 2, "area": 2, "acceptable": 0, "changed": 0}

Results = dict[tuple[str, str, str], dict[str, str]]  # by benchmark, run and system


def renewed(root: Path, new: Sequence[str] = ()) -> dict[Path, str]:
    """What each page and each results file should hold."""
    folder = root / "reports/benchmarks"
    known: Results = defaultdict(dict)
    shown: Results = defaultdict(dict)
    for path in folder.glob("*.csv"):
        for row in _rows(path):
            known[path.stem, row["run"], row["system"]] = row
    for name in new[2:]:
        for row in _rows(Path(name)):
            figures = known[new[0], new[1], row["system"]]
            taken = {key: value for key, value in row.items() if value}
            for key in taken:
                figures.pop(f"{key}_spread", None)  # it was the old figure's
            figures |= taken

    def rewrite(match: re.Match[str]) -> str:
        return match[1] + "".join(_table(yaml.safe_load(match[2]), known, shown))

    pages = [root / "README.md", *sorted((root / "docs").rglob("*.md"))]
    files = {page: _TABLE.sub(rewrite, page.read_text(encoding="utf-8")) for page in pages}
    for benchmark in {key[0] for key in shown}:
        rows = [
            {**figures, "run": run, "system": name}
            for (of, run, name), figures in shown.items()
            if of == benchmark
        ]
        columns = list(dict.fromkeys(["run", "system", *(key for row in rows for key in row)]))
        lines = (columns, *([row.get(key, "") for key in columns] for row in rows))
        files[folder / f"{benchmark}.csv"] = "".join(",".join(line) + "\n" for line in lines)
    return files


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _table(spec: dict[str, Any], known: Results, shown: Results) -> Iterator[str]:
    """`rows` may give each a title. `intervals` and `spreads` name the columns that show theirs."""
    columns, rows = spec["columns"], spec["rows"]
    yield f"| {' | '.join(columns.values())} |\n"
    yield f"|{'|'.join('---' if key in _TEXTS else '---:' for key in columns)}|\n"
    for name, title in rows.items() if isinstance(rows, dict) else ((name, None) for name in rows):
        row, cells = known[spec["of"], spec["run"], name], []
        for key in columns:
            keys = [key, f"{key}_low", f"{key}_high"] if key in spec.get("intervals", ()) else [key]
            keys += [f"{key}_spread"] * (key in spec.get("spreads", ()))
            values = {field: row[field] for field in keys if row.get(field)}
            shown[spec["of"], spec["run"], name] |= values
            if key in _TEXTS:
                cells.append(title or f"`{name}`" if key == "system" else values.get(key, ""))
                continue
            digits = spec.get("digits", _DIGITS.get(key.partition("_")[0], 1))
            texts = {
                field: text if text.isdigit() else f"{float(text):.{digits}f}"
                for field, text in values.items()
            }
            spread = texts.pop(f"{key}_spread", "")
            value, *bounds = list(texts.values()) or [""]
            cells.append(value + f" ± {spread}" * bool(spread) + f" [{', '.join(bounds)}]" * bool(bounds))
        yield f"| {' | '.join(cells)} |\n"


if __name__ == "__main__":
    for path, text in renewed(ROOT, sys.argv[1:]).items():
        path.write_text(text, encoding="utf-8")
