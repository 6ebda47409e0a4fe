"""Writing the report's files. It leaves alone whatever else is in `reports/`."""

import re
from collections.abc import Collection, Iterable

from restyle.artifacts import layout
from restyle.artifacts.disk import atomic, write_json
from restyle.config.params import Params
from restyle.tasks.report.artifacts import Artifacts
from restyle.tasks.report.charts import write_charts
from restyle.tasks.report.charts.look import Palette
from restyle.tasks.report.contents import Contents
from restyle.tasks.report.formats import FORMATS
from restyle.tasks.report.page import render
from restyle.tasks.report.provenance import Provenance
from restyle.tasks.report.summary import PAGE
from restyle.tasks.report.tables import Row, Rows, Table

METRICS = (
    "usable",
    "joint",
    "accuracy",
    "self_bleu",
    "ref_bleu",
    "multi_bleu",
    "ppl",
    "ppl_paper",
    "gm",
    "chrf",
)


def build(params: Params, stale: Collection[str] = ()) -> None:
    """The runs in `stale` are left out of their systems' means."""
    artifacts, provenance = Artifacts(params, stale), Provenance(params)
    contents, curves = Contents(artifacts, provenance), artifacts.query("curves")
    palette = Palette(
        [*params.systems, *params.variants], runs={run: params.owner_of(run) for run in params.runs}
    )
    _write_tables(contents.files())
    _write_curves(curves)
    with atomic(layout.REPORTS / "charts") as folder:
        folder.mkdir()
        charts, training = write_charts(folder, contents, curves, palette, params.checking.min_quality)
    page = render(params, artifacts, provenance, contents, palette=palette, charts=charts, training=training)
    with atomic(PAGE) as draft:
        draft.write_text(page, encoding="utf-8")
    write_json(layout.REPORTS / "metrics.json", _metrics(contents.leaderboard.rows))


def _metrics(rows: Rows) -> dict[str, dict[str, float | None]]:
    return {row["system"]: _figures(row, "value") | _over_seeds(row) for row in rows}


def _over_seeds(row: Row) -> dict[str, float | None]:
    if (row["seeds"] or 0) < 2:
        return {}
    spreads = _figures(row, "spread")
    return {"seeds": row["seeds"]} | {f"{name}_spread": value for name, value in spreads.items()}


def _figures(row: Row, part: str) -> dict[str, float | None]:
    figures = {name: row[name][part] if name in row else None for name in METRICS}
    return {name: None if figure is None else round(figure, 4) for name, figure in figures.items()}


def _write_tables(tables: Iterable[Table]) -> None:
    with atomic(layout.REPORTS / "tables") as folder:
        folder.mkdir()
        for table in tables:
            for suffix, write in FORMATS.items():
                (folder / f"{table.name}.{suffix}").write_text(write(table).text(), encoding="utf-8")


def _write_curves(curves: Rows) -> None:
    """A file a curve, for `dvc plots show`."""
    with atomic(layout.REPORTS / "curves") as folder:
        folder.mkdir()
        for curve in curves:
            name = ".".join(re.sub(r"[^\w-]+", "-", curve[key]) for key in ("stage", "phase", "metric"))
            lines = (
                f"{step},{value:.6g}\n" for step, value in zip(curve["steps"], curve["points"], strict=True)
            )
            (folder / f"{name}.csv").write_text("step,value\n" + "".join(lines), encoding="utf-8")
