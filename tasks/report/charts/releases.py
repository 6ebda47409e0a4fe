"""The releases' scores and data sizes by date."""

from datetime import timedelta
from itertools import pairwise
from typing import Any

from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure

from restyle.tasks.report.charts.look import GREY, INK, WIDTH, Chart, add_legend, grouped
from restyle.tasks.report.columns import HEADLINES
from restyle.tasks.report.tables import Rows

_PENS: dict[str, dict[str, Any]] = {
    "released": {"marker": "o", "color": "#0072b2", "linestyle": ""},
    "refused": {"marker": "X", "color": "#d55e00", "linestyle": ""},
    "rolled back": {"marker": "<", "color": INK, "linestyle": ""},
    "live model": {"marker": "_", "color": INK, "linestyle": "", "markersize": 9},
}
_BREAK: dict[str, Any] = {"color": GREY, "linestyle": "--", "linewidth": 0.8}


def releases_chart(rows: Rows) -> Chart:
    caption = (
        "The gate's scores, and the size of the data. Scores cannot be compared across a dashed line, where "
        "the judges or the test rows changed. A dash is the live model on the same rows as the candidate."
    )
    return Chart("releases", caption, _figure(rows, 2 * WIDTH), _figure(rows, WIDTH))


def _figure(rows: Rows, width: float) -> Figure:
    # Earlier versions of restyle decided by `usable`, and the first by the joint score.
    deciding = {next((key for key in HEADLINES if row[key] is not None), None) for row in rows}
    titles = {key: f"{column.title} (%)" for key, column in HEADLINES.items() if key in deciding}
    titles["sentences"] = "Sentences"
    figure = Figure((width, 0.8 + 1.5 * len(titles)), layout="constrained")
    add_legend(figure, _PENS)
    for axes, (key, title) in zip(figure.subplots(len(titles), sharex=True), titles.items(), strict=True):
        is_score = key != "sentences"
        for period in grouped(rows, "period").values() if is_score else [rows]:
            axes.plot(*_points([row for row in period if row["release"]], key), color=GREY)
        for action, events in grouped(rows, "action").items():
            axes.plot(*_points(events, key), **_PENS[action])
        if key in ("acceptable", "usable"):
            axes.plot(*_points(rows, f"live_{key}"), **_PENS["live model"])
        for before, row in pairwise(rows):
            if is_score and row["changed"]:
                axes.axvline(before["time"] + (row["time"] - before["time"]) / 2, **_BREAK)
        axes.set_ylabel(title)
        axes.xaxis.grid(False)
    first, last = rows[0]["time"], rows[-1]["time"]
    margin = max((last - first) / 20, timedelta(minutes=1))  # one date alone would get four years
    axes.set(xlim=(first - margin, last + margin), ylim=(0, 1.1 * axes.get_ylim()[1]))
    axes.xaxis.set_major_locator(locator := AutoDateLocator(minticks=2, maxticks=7))
    axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))
    return figure


def _points(rows: Rows, key: str) -> tuple[list, list]:
    known = [row for row in rows if row[key] is not None]
    return [row["time"] for row in known], [row[key] for row in known]
