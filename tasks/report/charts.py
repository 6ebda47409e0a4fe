"""The report's charts, drawn from its tables' rows."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import NullFormatter

from restyle.methods import METHODS
from restyle.tasks.report.contents import Contents, Rows
from restyle.tasks.report.labels import place_labels
from restyle.tasks.report.tables import Column

# Matplotlib's settings while charts are drawn and saved.
LOOK: dict[Any, Any] = {
    "font.size": 9,
    "text.parse_math": False,
    "svg.hashsalt": "restyle",  # the same scores give the same file
    "pdf.fonttype": 42,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#9aa3ad",
    "axes.titlesize": 9,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#eceff2",
    "xtick.color": "#4b5560",
    "ytick.color": "#4b5560",
    "legend.frameon": False,
}

_WIDTH = 8.5
_SCORES = {"usable": "Usable rewrites", "joint": "The joint score"}
_COLOURS = ("#e69f00", "#7f6a4d", "#0b6bcb", "#332288", "#d55e00", "#009e73", "#cc79a7", "#56b4e9")
_METHOD_COLOURS = dict(zip(METHODS, _COLOURS, strict=False))
_KIND_COLOURS = {"human": "#8e5bb5", "added": "#b8860b"}
_GREY, _INK = "#8b95a1", "#2b333b"


class Chart(NamedTuple):
    name: str
    caption: str
    figure: Figure


def results(contents: Contents, min_quality: float) -> Iterator[Chart]:
    content, rows, strengths = contents.content, contents.leaderboard.rows, contents.strengths.rows
    for column in dict.fromkeys([contents.headline.key, "joint"]):
        yield Chart(column, f"{_SCORES[column]}, with 95% intervals.", _scores(rows, column))
    if answers := contents.answered.rows:
        caption = (
            "A higher least quality answers fewer inputs, and more of them well. "
            "The judges stand in for a reader, and a dot marks the model's own setting."
        )
        yield Chart("answered", caption, _answered(answers, min_quality))
    if worth := contents.worth.rows:
        caption = "Quality against cost: better is up and to the left."
        caption += " A line is a cascade as it passes on more." * bool(contents.cascades.rows)
        yield Chart("worth", caption, _worth(worth, contents.cascades.rows, contents.headline))
    curves = (
        " A line is one of our systems at rising strength, on a part of the test set." if strengths else ""
    )
    caption = f"Style against content: better is up and to the right.{curves}"
    yield Chart("tradeoff", caption, _tradeoff(rows, strengths, content))
    if strengths:
        yield Chart("strengths", "Style and content by strength.", _strengths(strengths, content))
    if rows := contents.neighbours.rows:
        caption = "The number of sentences that TSST retrieves, with 95% intervals."
        yield Chart("neighbours", caption + _budget_remark(rows), _neighbours(rows, content))
    if rows := [row for row in contents.ablations.rows if row["gain"]]:
        caption = (
            f"What each ablation or variant does to {contents.headline.title}, with paired 95% intervals."
        )
        yield Chart("ablations", caption + _budget_remark(rows), _ablations(rows, contents.headline))


def training(curves: Rows) -> Iterator[Chart]:
    for family, rows in _grouped(curves, "family").items():
        caption = (
            "The shared networks and the judges" if family == "shared" else f"Systems of the method {family}"
        )
        yield Chart(f"training-{family}", f"{caption}, by step.", _curves(rows))


def _answered(rows: Rows, min_quality: float) -> Figure:
    figure = Figure((_WIDTH, 3.6), layout="constrained")
    axes, curves = figure.subplots(), _grouped(rows, "system")
    for (system, curve), colour in zip(curves.items(), _palette(len(curves)), strict=True):
        marked = [place for place, row in enumerate(curve) if abs(row["min_quality"] - min_quality) <= 0.025]
        points = ([row[key] for row in curve] for key in ("answered", "usable"))
        axes.plot(*points, "o-", markevery=marked[:1], color=colour, linewidth=1.2, label=system)
    axes.set(xlim=(0, 102), xlabel="Inputs answered (%)", ylabel="Usable answers (%)")
    figure.legend(loc="outside right upper", fontsize=8)
    return figure


def _worth(rows: Rows, cascades: Rows, headline: Column) -> Figure:
    figure = Figure((_WIDTH, 3.6), layout="constrained")
    axes = figure.subplots()
    for curve in _grouped(cascades, "system").values():
        points = ([row[key] for row in curve] for key in ("seconds", "usable"))
        axes.plot(*points, color=_METHOD_COLOURS["cascade"], linewidth=1, alpha=0.6)
    spots = [(row["seconds"], row[headline.key]["value"]) for row in rows]
    for row, spot in zip(rows, spots, strict=True):
        axes.vlines(spot[0], row[headline.key]["low"], row[headline.key]["high"], _colour(row), linewidth=1)
        axes.plot(*spot, "o", color=_colour(row))
    axes.set(xscale="log", xlabel="Seconds a sentence", ylabel=f"{_SCORES[headline.key]} (%)")
    axes.xaxis.set(major_formatter="{x:g}", minor_formatter=NullFormatter())
    axes.margins(0.15)
    place_labels(figure, axes, spots, [row["system"] for row in rows], list(map(_colour, rows)))
    return figure


def _scores(rows: Rows, measure: str) -> Figure:
    rows = sorted((row for row in rows if measure in row), key=lambda row: -row[measure]["value"])
    figure = Figure((_WIDTH, 0.8 + 0.24 * len(rows)), layout="constrained")
    axes = figure.subplots()
    _bars(
        axes,
        [row["system"] for row in rows],
        [row[measure] for row in rows],
        list(map(_colour, rows)),
        "{:.1f}",
    )
    axes.set(xlim=(0, 108), xlabel=f"{_SCORES[measure]} (%)")
    return figure


def _ablations(rows: Rows, headline: Column) -> Figure:
    figure = Figure((_WIDTH, 0.8 + 0.26 * len(rows)), layout="constrained")
    axes = figure.subplots()
    names = [f"{row['system']} against {row['parent']}" + " *" * (row["budget"] < 1) for row in rows]
    _bars(axes, names, [row["gain"] for row in rows], list(map(_colour, rows)), "{:+.1f}")
    axes.axvline(0, color=_INK, linewidth=0.8)
    axes.use_sticky_edges = False
    axes.margins(x=0.1)
    axes.set_xlabel(
        f"Change in {headline.title} (points)" + ("; *: shorter budget" if _budget_remark(rows) else "")
    )
    return figure


def _bars(axes: Axes, names: Sequence[str], estimates: Rows, colours: Sequence[str], number: str) -> None:
    places = range(len(names))
    axes.barh(places, [estimate["value"] for estimate in estimates], 0.7, color=colours)
    axes.hlines(places, [e["low"] for e in estimates], [e["high"] for e in estimates], _INK, linewidth=1)
    for place, estimate in enumerate(estimates):
        text, end = number.format(estimate["value"]), (max(0, estimate["high"]), place)
        axes.annotate(text, end, (4, 0), textcoords="offset points", va="center", fontsize=8)
    axes.set_yticks(places, names)
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.yaxis.grid(False)


def _tradeoff(rows: Rows, strengths: Rows, content: Column) -> Figure:
    figure = Figure((_WIDTH, 5.8), layout="constrained")
    axes = figure.subplots()
    for curve in _grouped(strengths, "system").values():
        points = ([row[key] for row in curve] for key in (content.key, "accuracy"))
        axes.plot(
            *points, ".-", color=_colour(curve[0]), linewidth=1, alpha=0.2 if curve[0]["parent"] else 0.6
        )
    rows = [row for row in rows if content.key in row]
    spots = [(row[content.key]["value"], row["accuracy"]["value"]) for row in rows]
    for row, spot in zip(rows, spots, strict=True):
        size = 8 if row["kind"] == "ours" and not row["parent"] else 5
        axes.plot(
            *spot, "o", color=_colour(row), markersize=size, markeredgecolor="white", markeredgewidth=0.6
        )
    axes.margins(0.1, 0.08)
    axes.set(xlabel=f"Content: {content.title}", ylabel="Style: accuracy (%)")
    kinds = {
        row["method"] or ("others" if _colour(row) == _GREY else row["kind"]): _colour(row) for row in rows
    }
    _legend(figure, kinds)
    names = [row["system"].removeprefix("published-") + "†" * (row["kind"] == "published") for row in rows]
    if any(row["kind"] == "published" for row in rows):
        axes.set_title("† published outputs", loc="right", color=_GREY)
    place_labels(
        figure, axes, spots, names, [_INK if _colour(row) == _GREY else _colour(row) for row in rows]
    )
    return figure


def _strengths(rows: Rows, content: Column) -> Figure:
    methods = _grouped(rows, "method")
    figure = Figure((_WIDTH, 0.4 + 2.1 * len(methods)), layout="constrained")
    for panels, own in zip(figure.subplots(len(methods), 2, squeeze=False), methods.values(), strict=True):
        curves = _grouped(own, "system")
        for axes, key, title in zip(
            panels, ("accuracy", content.key), ("Accuracy (%)", content.title), strict=True
        ):
            for (system, curve), colour in zip(curves.items(), _palette(len(curves)), strict=True):
                axes.plot(
                    [r["strength"] for r in curve], [r[key] for r in curve], ".-", color=colour, label=system
                )
            axes.set(xlabel="Strength", ylabel=title)
        panels[1].legend(loc="upper left", bbox_to_anchor=(1, 1.05), fontsize=7, ncols=1 + len(curves) // 12)
    return figure


def _neighbours(rows: Rows, content: Column) -> Figure:
    figure = Figure((_WIDTH, 2.7), layout="constrained")
    families = _grouped(rows, "family")
    colours = dict(zip(families, _palette(len(families)), strict=True))
    titles = {"joint": "Joint (%)", "accuracy": "Accuracy (%)", content.key: content.title, "gm": "GM"}
    titles = {key: title for key, title in titles.items() if all(key in row for row in rows)}
    for axes, (key, title) in zip(figure.subplots(1, len(titles)), titles.items(), strict=True):
        for family, own in families.items():
            ks = [row["k"] for row in own]
            value, low, high = ([row[key][part] for row in own] for part in ("value", "low", "high"))
            axes.plot(ks, value, "o-", color=colours[family], markersize=4)
            axes.fill_between(ks, low, high, color=colours[family], alpha=0.15, linewidth=0)
        axes.set(xlabel="K", title=title, xticks=sorted({row["k"] for row in rows}))
    shortened = {family: ", shorter budget" * bool(_budget_remark(own)) for family, own in families.items()}
    _legend(figure, {family + shortened[family]: colour for family, colour in colours.items()})
    return figure


def _curves(rows: Rows) -> Figure:
    panels, owners = _grouped(rows, "phase", "metric"), list(_grouped(rows, "owner"))
    colours = dict(zip(owners, _palette(len(owners)), strict=True))
    lines, legend = math.ceil(len(panels) / 4), 0.2 * math.ceil(len(owners) / 5)
    height = 1.75 * lines + legend + 0.2
    # Spaced by hand: a layout engine would take longer than all the rest of the report.
    figure = Figure((_WIDTH, height))
    margins = {"left": 0.07, "right": 0.98, "top": 1 - 0.4 / height, "bottom": (legend + 0.4) / height}
    grid = figure.add_gridspec(lines, 4, wspace=0.4, hspace=0.7, **margins)
    for place, ((phase, metric), curves) in enumerate(panels.items()):
        axes = figure.add_subplot(grid[place])
        for curve in curves:
            axes.plot(curve["steps"], curve["points"], color=colours[curve["owner"]], linewidth=1)
        axes.set_title(f"{phase}\n{metric}", fontsize=8, y=1)
        axes.locator_params(nbins=3)
        axes.tick_params(labelsize=7)
    handles = [Line2D([], [], color=colour) for colour in colours.values()]
    figure.legend(handles, owners, loc="lower center", ncols=5, fontsize=8)
    return figure


def _legend(figure: Figure, colours: Mapping[str, str]) -> None:
    handles = [Line2D([], [], color=colour, marker="o", linestyle="") for colour in colours.values()]
    figure.legend(handles, list(colours), loc="outside lower center", ncols=6)


def _colour(row: Mapping[str, Any]) -> str:
    return _METHOD_COLOURS.get(row["method"]) or _KIND_COLOURS.get(row.get("kind", ""), _GREY)


def _palette(count: int) -> list[Any]:
    colours = colormaps["tab10" if count <= 10 else "tab20"]
    return [colours(number % colours.N) for number in range(count)]


def _budget_remark(rows: Rows) -> str:
    return " Some used a shorter budget." if any(r["budget"] < 1 for r in rows) else ""


def _grouped(rows: Rows, *keys: str) -> dict[Any, list[Mapping[str, Any]]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[key] for key in keys) if len(keys) > 1 else row[keys[0]]].append(row)
    return groups
