"""The report's charts, drawn from its tables' rows."""

import base64
import io
from pathlib import Path
from typing import NamedTuple

import matplotlib
from matplotlib.figure import Figure

from restyle.tasks.report.charts.look import LOOK, Chart, Palette
from restyle.tasks.report.charts.results import result_charts
from restyle.tasks.report.charts.training import training_charts
from restyle.tasks.report.contents import Contents
from restyle.tasks.report.tables import Rows


class Picture(NamedTuple):
    """A chart as the page embeds it."""

    caption: str
    address: str
    address_for_phones: str | None


def write_charts(
    folder: Path, contents: Contents, curves: Rows, palette: Palette, min_quality: float
) -> tuple[dict[str, Picture], list[Picture]]:
    """The results' charts by name, and the training curves'."""
    with matplotlib.rc_context(LOOK):
        results = {
            chart.name: _save(chart, folder, for_print=True)
            for chart in result_charts(contents, palette, min_quality)
        }
        return results, [_save(chart, folder, for_print=False) for chart in training_charts(curves, palette)]


def _save(chart: Chart, folder: Path, *, for_print: bool) -> Picture:
    """Without a date, so that the same scores give the same files."""
    svg = svg_of(chart.figure)
    (folder / f"{chart.name}.svg").write_bytes(svg)
    if for_print:
        chart.figure.set_layout_engine("none")  # it has just run
        chart.figure.savefig(folder / f"{chart.name}.pdf", metadata={"CreationDate": None})
    return Picture(
        chart.caption, _address(svg), _address(svg_of(chart.for_phones)) if chart.for_phones else None
    )


def svg_of(figure: Figure) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format="svg", metadata={"Date": None})
    return file.getvalue()


def _address(svg: bytes) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
