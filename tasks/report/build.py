"""Writing the report's files. It leaves alone whatever else is in `reports/`.

The page is one file, which holds its charts, its data and its tables' downloads.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import jinja2

from restyle.artifacts import layout
from restyle.artifacts.disk import atomic, write_json
from restyle.artifacts.schemas.scores import PASS
from restyle.config.params import Params
from restyle.metrics.custom import PREFIX
from restyle.releases.records import Event
from restyle.tasks.report.answer import Answer
from restyle.tasks.report.artifacts import Artifacts
from restyle.tasks.report.charts import write_charts
from restyle.tasks.report.charts.look import Palette
from restyle.tasks.report.contents import Contents
from restyle.tasks.report.examples import examples
from restyle.tasks.report.formats import FORMATS
from restyle.tasks.report.provenance import Provenance, stamp
from restyle.tasks.report.summary import PAGE
from restyle.tasks.report.tables import Column, Listing, Row, Rows, Table

METRICS = (
    "acceptable",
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
    "checked_accuracy",
)

_FAILURES = {
    "style": "style not changed",
    "meaning": "meaning lost",
    "fluency": "not fluent",
    "doubted": "doubted",
}

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}


def build(
    params: Params,
    stale: Collection[str] = (),
    root: Path = layout.REPORTS,
    events: Sequence[Event] | None = None,
) -> None:
    """The runs in `stale` are left out. A retrain gives its folder, and a history that ends in its event."""
    artifacts, provenance = Artifacts(params, stale, events=events), Provenance(params)
    contents, curves = Contents(artifacts, provenance), artifacts.query("curves")
    palette = Palette(
        [*params.systems, *params.variants], runs={run: params.owner_of(run) for run in params.runs}
    )
    _write_tables(root, contents.files())
    _write_curves(root, curves)
    with atomic(root / "charts") as folder:
        folder.mkdir()
        charts, training = write_charts(folder, contents, curves, palette, params.checking.min_quality)
    answer, made = Answer(params, contents, artifacts, provenance), stamp()
    about = [*(f"{heading}: {text}." for heading, text in made.items()), *answer.warnings()]
    ranking = [row["system"] for row in contents.leaderboard.rows]
    cases = artifacts.query("explorer", most=params.report.explorer_sentences, passing=PASS, ranking=ranking)
    page = _TEMPLATES.get_template("index.html").render(
        params=params,
        provenance=provenance,
        stamp=made,
        answer=answer,
        examples=examples(cases, answer.system),
        contents=contents,
        downloads=partial(_downloads, about=about),
        palette=palette,
        charts=charts,
        training=training,
        cases=cases,
        failures=_FAILURES,
    )
    with atomic(root / PAGE.name) as draft:
        draft.write_text(page, encoding="utf-8")
    write_json(root / "metrics.json", _metrics(contents.leaderboard.rows))


def _metrics(rows: Rows) -> dict[str, dict[str, float | None]]:
    return {row["system"]: _figures(row, "value") | _over_seeds(row) for row in rows}


def _over_seeds(row: Row) -> dict[str, float | None]:
    if (row["seeds"] or 0) < 2:
        return {}
    spreads = _figures(row, "spread")
    return {"seeds": row["seeds"]} | {f"{name}_spread": value for name, value in spreads.items()}


def _figures(row: Row, part: str) -> dict[str, float | None]:
    names = [*METRICS, *(name for name in row if name.startswith(PREFIX))]
    figures = {name: row[name][part] if name in row else None for name in names}
    return {name: None if figure is None else round(figure, 4) for name, figure in figures.items()}


def _downloads(table: Table, about: Sequence[str]) -> dict[str, Listing]:
    """A download leaves the page behind, so it carries the date, the commit and every warning."""
    lacking = [sentence for sentence in about if sentence not in table.origin]
    whole = replace(table, origin=" ".join([table.origin, *lacking]))
    listings = {suffix: write(whole) for suffix, write in FORMATS.items()}
    # CSV has no place for a caption but a column.
    rows = [{**row, "about": whole.caption} for row in table.rows]
    return listings | {
        "csv": FORMATS["csv"](replace(table, offered=[*table.offered, Column("about", "About")], rows=rows))
    }


def _write_tables(root: Path, tables: Iterable[Table]) -> None:
    with atomic(root / "tables") as folder:
        folder.mkdir()
        for table in tables:
            for suffix, write in FORMATS.items():
                (folder / f"{table.name}.{suffix}").write_text(write(table).text(), encoding="utf-8")


def _write_curves(root: Path, curves: Rows) -> None:
    """A file a curve, for `dvc plots show`."""
    with atomic(root / "curves") as folder:
        folder.mkdir()
        for curve in curves:
            name = ".".join(re.sub(r"[^\w-]+", "-", curve[key]) for key in ("stage", "phase", "metric"))
            lines = (
                f"{step},{value:.6g}\n" for step, value in zip(curve["steps"], curve["points"], strict=True)
            )
            (folder / f"{name}.csv").write_text("step,value\n" + "".join(lines), encoding="utf-8")
