"""Charts with a line for each system, as one of its settings changes."""

import math

from matplotlib.figure import Figure

from restyle.tasks.report.charts.look import WIDTH, Palette, add_legend, grouped, legend_height
from restyle.tasks.report.tables import Column, Rows


def answered(rows: Rows, min_quality: float, title: str, palette: Palette) -> Figure:
    curves = grouped(rows, "system")
    figure = figure_with_legend(2.9, list(curves), palette)
    axes = figure.subplots()
    for system, curve in curves.items():
        marked = [place for place, row in enumerate(curve) if abs(row["min_quality"] - min_quality) <= 0.025]
        points = ([row[key] for row in curve] for key in ("answered", "acceptable"))
        axes.plot(*points, markevery=marked[:1], markersize=6, **palette.pen(system))
    axes.set(xlim=(0, 102), xlabel="Inputs answered (%)", ylabel=f"{title} answers (%)")
    return figure


def strengths(rows: Rows, content: Column, palette: Palette) -> Figure:
    curves, titles = grouped(rows, "system"), {"accuracy": "Accuracy (%)", content.key: content.title}
    figure = figure_with_legend(4, list(curves), palette)
    for axes, (key, title) in zip(figure.subplots(2, sharex=True), titles.items(), strict=True):
        for system, curve in curves.items():
            axes.plot([row["strength"] for row in curve], [row[key] for row in curve], **palette.pen(system))
        axes.set_ylabel(title)
    figure.axes[-1].set_xlabel("Strength")
    return figure


def neighbours(rows: Rows, content: Column, palette: Palette) -> Figure:
    families = grouped(rows, "family")
    titles = {"joint": "Joint (%)", "accuracy": "Accuracy (%)", content.key: content.title, "gm": "GM"}
    titles = {key: title for key, title in titles.items() if all(key in row for row in rows)}
    lines = math.ceil(len(titles) / 2)
    figure = figure_with_legend(1.7 * lines, list(families), palette)
    for place, (key, title) in enumerate(titles.items(), 1):
        axes = figure.add_subplot(lines, 2, place)
        for family, members in families.items():
            ks = [row["k"] for row in members]
            value, low, high = ([row[key][part] for row in members] for part in ("value", "low", "high"))
            axes.plot(ks, value, **palette.pen(family))
            axes.fill_between(ks, low, high, color=palette.colour(family), alpha=0.15, linewidth=0)
        axes.set(xlabel="K", ylabel=title, xticks=sorted({row["k"] for row in rows}))
    if shortened := [family for family in families if any(row["budget"] < 1 for row in families[family])]:
        figure.supxlabel(f"Shorter budget: {', '.join(shortened)}", fontsize=8, wrap=True)
    return figure


def figure_with_legend(height: float, systems: list[str], palette: Palette) -> Figure:
    figure = Figure((WIDTH, height + legend_height(systems)), layout="constrained")
    add_legend(figure, {system: palette.pen(system) for system in systems})
    return figure
