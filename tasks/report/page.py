"""The report's page: one file, which holds its charts, its data and its tables' downloads."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import jinja2

from restyle.artifacts import layout
from restyle.artifacts.schemas.scores import PASS
from restyle.config.params import Params
from restyle.tasks.report.answer import Answer
from restyle.tasks.report.artifacts import Artifacts
from restyle.tasks.report.charts import Picture
from restyle.tasks.report.charts.look import Palette
from restyle.tasks.report.contents import Contents
from restyle.tasks.report.examples import examples
from restyle.tasks.report.formats import FORMATS
from restyle.tasks.report.formats.listing import Listing
from restyle.tasks.report.provenance import Provenance
from restyle.tasks.report.stamp import stamp
from restyle.tasks.report.tables import Table

_FAILURES = {"style": "style not changed", "meaning": "meaning lost", "fluency": "not fluent"}

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}


def render(
    params: Params,
    artifacts: Artifacts,
    provenance: Provenance,
    contents: Contents,
    *,
    palette: Palette,
    charts: Mapping[str, Picture],
    training: Sequence[Picture],
) -> str:
    answer = Answer(contents, artifacts, provenance)
    ranking = [row["system"] for row in contents.leaderboard.rows]
    cases = artifacts.query("explorer", most=params.report.explorer_sentences, passing=PASS, ranking=ranking)
    return _TEMPLATES.get_template("index.html").render(
        params=params,
        provenance=provenance,
        stamp=stamp(),
        answer=answer,
        model=(layout.MODELS / answer.system).as_posix(),
        examples=examples(cases, answer.system),
        contents=contents,
        downloads=_downloads,
        palette=palette,
        charts=charts,
        training=training,
        cases=cases,
        failures=_FAILURES,
    )


def _downloads(table: Table) -> dict[str, Listing]:
    return {suffix: write(table) for suffix, write in FORMATS.items()}
