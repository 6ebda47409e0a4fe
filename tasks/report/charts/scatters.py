"""Charts with a named point for each system."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from restyle.tasks.report.charts.labels import place_labels
from restyle.tasks.report.charts.look import INK, SOFT, WIDTH, Palette, grouped
from restyle.tasks.report.tables import Column, Rows


def worth(rows: Rows, cascades: Rows, measure: str, title: str, palette: Palette) -> Figure:
    figure = Figure((WIDTH, 3.4), layout="constrained")
    axes, rows = figure.subplots(), [row for row in rows if row["speed"] and measure in row]
    for system, curve in grouped(cascades, "system").items():
        points = ([row[key] for row in curve] for key in ("seconds", "acceptable"))
        axes.plot(*points, "--", color=palette.colour(system), linewidth=1)
    spots = [(1 / row["speed"], row[measure]["value"]) for row in rows]
    for row, (seconds, _) in zip(rows, spots, strict=True):
        axes.vlines(seconds, row[measure]["low"], row[measure]["high"], palette.colour(row["system"]))
    axes.set(xscale="log", xlabel="Seconds a sentence (log scale)", ylabel=f"{title} (%)")
    axes.margins(0.15)
    least, most = axes.get_xlim()
    if most < 100 * least:  # which may hold no power of ten
        axes.set_xlim(least / 1.5, most * 1.5)
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set(major_formatter="{x:g}", minor_formatter=NullFormatter())
    _points(figure, axes, rows, spots, palette)
    return figure


def tradeoff(
    rows: Rows, strengths: Rows, content: Column, palette: Palette, size: tuple[float, float]
) -> Figure:
    figure = Figure(size, layout="constrained")
    axes, rows = figure.subplots(), [row for row in rows if content.key in row]
    for system, curve in grouped(strengths, "system").items():
        points = ([row[key] for row in curve] for key in (content.key, "accuracy"))
        axes.plot(
            *points, color=palette.colour(system), linewidth=1, alpha=0.25 if curve[0]["parent"] else 0.6
        )
    axes.margins(0.1, 0.08)
    axes.set(xlabel=f"Content: {content.title}", ylabel="Style: accuracy (%)")
    if any(row["kind"] == "published" for row in rows):
        axes.set_title("† published outputs", loc="right", color=SOFT)
    _points(
        figure, axes, rows, [(row[content.key]["value"], row["accuracy"]["value"]) for row in rows], palette
    )
    return figure


def _points(
    figure: Figure, axes: Axes, rows: Rows, spots: Sequence[tuple[float, float]], palette: Palette
) -> None:
    for row, spot in zip(rows, spots, strict=True):
        size = 7 if row["kind"] == "ours" and not row["parent"] else 5
        axes.plot(*spot, markersize=size, markeredgewidth=0, **palette.pen(row["system"]))
    names = [row["system"].removeprefix("published-") + "†" * (row["kind"] == "published") for row in rows]
    place_labels(figure, axes, spots, names, [INK if row["kind"] == "ours" else SOFT for row in rows])
