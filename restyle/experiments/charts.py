"""An experiment's figure and its training curves, in the report's look. Each is None until it has a run."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from restyle.experiments.catalogue import Experiment, Lines
from restyle.experiments.tables import Result
from restyle.tasks.report.charts.lines import figure_with_legend
from restyle.tasks.report.charts.look import Palette
from restyle.tasks.report.charts.training import curve_panels

_PANEL = 1.7  # inches high


def figure_of(experiment: Experiment, results: Sequence[Result]) -> Figure | None:
    if experiment.lines:
        return _lines(experiment.lines, results)
    return _against_axis(experiment, results) if experiment.axis else None


def curves_of(results: Sequence[Result]) -> Figure | None:
    """The dev curves come first. A row's seeds share its colour."""
    curves = [
        {"owner": result.row.title, **curve.model_dump()}
        for result in results
        for record in result.done.values()
        for curve in record.curves
        if len(curve.steps) > 1
    ]
    palette = Palette(list(dict.fromkeys(curve["owner"] for curve in curves)))
    curves.sort(key=lambda curve: not curve["metric"].startswith("dev "))
    return curve_panels(curves, palette) if curves else None


def _against_axis(experiment: Experiment, results: Sequence[Result]) -> Figure | None:
    if not any(result.done for result in results):
        return None
    name, measures = "Ours: mean ± deviation", experiment.measures
    palette, rows = Palette([name]), -(-len(measures) // 2)
    figure = figure_with_legend(_PANEL * rows, [name], palette)
    for place, (key, title) in enumerate(measures.items(), 1):
        axes = figure.add_subplot(rows, 2, place)
        points = [(result.row.at, *result.spreads[key]) for result in results if key in result.spreads]
        if points:
            places, means, deviations, _ = zip(*points, strict=True)
            axes.errorbar(places, means, deviations, capsize=2, **palette.pen(name))
        axes.set(xlabel=experiment.axis, ylabel=title)
        ticks = [result.row.at for result in results if result.row.at is not None]
        if all(tick.is_integer() for tick in ticks):
            axes.set_xticks(ticks)
    return figure


def _lines(lines: Lines, results: Sequence[Result]) -> Figure | None:
    """A panel for each run, since a mean would hide seeds that end in different places."""
    runs = {
        f"{result.row.title}, seed {record.settings['training_seed']}": curves
        for result in results
        for record in result.done.values()
        if (
            curves := {
                curve.metric.removeprefix(lines.prefix): curve
                for curve in record.curves
                if curve.phase == lines.phase and curve.metric.startswith(lines.prefix)
            }
        )
    }
    if not runs:
        return None
    names = list(dict.fromkeys(name for curves in runs.values() for name in curves))
    palette = Palette(names)
    figure = figure_with_legend(_PANEL * len(runs), names, palette)
    for place, (title, curves) in enumerate(runs.items(), 1):
        axes = figure.add_subplot(len(runs), 1, place)
        for name, curve in curves.items():
            axes.plot(curve.steps, curve.points, markevery=[-1], **palette.pen(name))
        axes.set(title=title, xlabel="Step", ylabel=lines.title)
    return figure
