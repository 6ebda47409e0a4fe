"""Charts with a bar and an interval for each system."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from restyle.tasks.report.charts.look import INK, WIDTH, Palette, wrapped
from restyle.tasks.report.contents import WITHIN_SPREAD
from restyle.tasks.report.tables import Column, Rows


def scores(rows: Rows, measure: str, title: str, palette: Palette) -> Figure:
    rows = sorted((row for row in rows if measure in row), key=lambda row: -row[measure]["value"])
    figure, axes = _bars(rows, [wrapped(row["system"]) for row in rows], measure, "{:.1f}", palette)
    axes.set(xlim=(0, 116), xticks=range(0, 101, 25), xlabel=f"{title} (%)")
    return figure


def ablations(rows: Rows, headline: Column, palette: Palette) -> Figure:
    names = [
        wrapped(row["system"])
        + " *" * (row["budget"] < 1)
        + "\n"
        + wrapped(f"against {row['parent']}")
        + f"\n({WITHIN_SPREAD})" * (row.get("verdict") == WITHIN_SPREAD)
        for row in rows
    ]
    figure, axes = _bars(rows, names, "gain", "{:+.1f}", palette)
    axes.axvline(0, color=INK, linewidth=0.8)
    axes.use_sticky_edges = False
    low, high = min(0, *(row["gain"]["low"] for row in rows)), max(0, *(row["gain"]["high"] for row in rows))
    span = high - low or 1
    axes.set_xlim(low - 0.05 * span, high + 0.25 * span)  # with room for the figures
    shortened = "\n* shorter budget" * any(row["budget"] < 1 for row in rows)
    axes.set_xlabel(f"Change in {headline.title} (points){shortened}")
    return figure


def _bars(rows: Rows, names: Sequence[str], key: str, number: str, palette: Palette) -> tuple[Figure, Axes]:
    pitch = 0.1 + 0.13 * max(len(name.splitlines()) for name in names)
    figure = Figure((WIDTH, 0.8 + pitch * len(rows)), layout="constrained")
    axes, places, estimates = figure.subplots(), range(len(rows)), [row[key] for row in rows]
    colours = [palette.colour(row["system"]) for row in rows]
    axes.barh(places, [estimate["value"] for estimate in estimates], 0.16 / pitch, color=colours)
    lows, highs = ([estimate[end] for estimate in estimates] for end in ("low", "high"))
    axes.hlines(places, lows, highs, INK, linewidth=1)
    for place, estimate in enumerate(estimates):
        text, end = number.format(estimate["value"]), (max(0, estimate["high"]), place)
        axes.annotate(text, end, (4, 0), textcoords="offset points", va="center", fontsize=8)
    axes.set_yticks(places, names, fontsize=8)
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.yaxis.grid(False)
    return figure, axes
