"""Writing the report's files. It leaves alone whatever else is in `reports/`."""

import base64
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import jinja2
import matplotlib

from restyle.storage.disk import atomic, write_json
from restyle.tasks.report import charts
from restyle.tasks.report.artifacts import Artifacts
from restyle.tasks.report.contents import Contents, Rows
from restyle.tasks.report.provenance import Provenance
from restyle.tasks.report.summary import PAGE
from restyle.tasks.report.tables import Table, as_csv, as_latex, as_markdown
from restyle.workspace import layout
from restyle.workspace.params import Params
from restyle.workspace.schemas.scores import PASS

METRICS = ("usable", "joint", "accuracy", "self_bleu", "ref_bleu", "multi_bleu", "ppl", "ppl_paper", "gm")

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}


def build(params: Params) -> None:
    artifacts, provenance = Artifacts(params), Provenance(params)
    contents, curves = Contents(artifacts, provenance), artifacts.query("curves")
    _write_tables(contents.files())
    _write_curves(curves)
    with matplotlib.rc_context(charts.LOOK), atomic(layout.REPORTS / "charts") as folder:
        folder.mkdir()
        results = {
            chart.name: _save(chart, folder, for_print=True)
            for chart in charts.results(contents, params.checking.min_quality)
        }
        training = [_save(chart, folder, for_print=False) for chart in charts.training(curves)]
    page = _TEMPLATES.get_template("index.html").render(
        params=params,
        provenance=provenance,
        contents=contents,
        unscored=artifacts.unscored,
        charts=results,
        training=training,
        cases=artifacts.query("explorer", most=params.report.explorer_sentences, passing=PASS),
    )
    with atomic(PAGE) as draft:
        draft.write_text(page, encoding="utf-8")
    write_json(layout.REPORTS / "metrics.json", _metrics(contents.leaderboard.rows))


def _metrics(rows: Rows) -> dict[str, dict[str, float | None]]:
    return {
        row["system"]: {name: round(row[name]["value"], 4) if name in row else None for name in METRICS}
        for row in rows
    }


def _write_tables(tables: Iterable[Table]) -> None:
    with atomic(layout.REPORTS / "tables") as folder:
        folder.mkdir()
        for table in tables:
            for suffix, render in (("md", as_markdown), ("tex", as_latex), ("csv", as_csv)):
                (folder / f"{table.name}.{suffix}").write_text(render(table), encoding="utf-8")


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


def _save(chart: charts.Chart, folder: Path, *, for_print: bool) -> dict[str, Any]:
    """Write a chart without a date in it, and return it as the page embeds it."""
    path = folder / f"{chart.name}.svg"
    chart.figure.savefig(path, metadata={"Date": None})
    if for_print:
        chart.figure.set_layout_engine("none")  # it has just run
        chart.figure.savefig(path.with_suffix(".pdf"), metadata={"CreationDate": None})
    return {"caption": chart.caption, "svg": base64.b64encode(path.read_bytes()).decode()}
