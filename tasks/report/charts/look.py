"""What all charts share: their width, their settings, and each system's colour."""

import math
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from restyle.tasks.report.tables import Row, Rows

WIDTH = 4.2  # inches: legible when whole on a phone, and two fit across a page
GREY, SOFT, INK = "#9aa3ad", "#5b6672", "#2b333b"

# Matplotlib's settings while charts are drawn and saved.
LOOK: dict[Any, Any] = {
    "font.size": 9,
    "text.parse_math": False,
    "svg.hashsalt": "restyle",  # the same scores give the same file
    "pdf.fonttype": 42,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.titlesize": 9,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#eceff2",
    "lines.linewidth": 1.2,
    "lines.markersize": 4,
    "xtick.color": "#4b5560",
    "ytick.color": "#4b5560",
    "legend.frameon": False,
    "legend.fontsize": 8,
}

# Markers tell systems apart in grey print, and when the colours come round again.
_COLOURS = (
    *("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9"),
    *("#332288", "#999933", "#882255", "#117733", "#aa4499", "#7f6a4d", "#44aa99"),
)
_MARKERS = "osD^vPX"
_LEGEND_CHARACTERS, _LEGEND_KEY = 60, 8  # across a chart, and taken by a line's sample
_LEGEND_LINE = 0.18  # inches


class Chart(NamedTuple):
    name: str
    caption: str
    figure: Figure
    for_phones: Figure | None = None  # if the first is wider than WIDTH


class Palette:
    """Each of our systems keeps a colour and a marker, by its place in the settings. All else is grey."""

    def __init__(
        self, names: Sequence[str], *, first: int = 0, runs: Mapping[str, str] | None = None
    ) -> None:
        """`runs` gives each run's system, whose colour it has."""
        self._pens = {
            name: {"color": _COLOURS[place % len(_COLOURS)], "marker": _MARKERS[place % len(_MARKERS)]}
            for place, name in enumerate(names, first)
        }
        self._count = len(self._pens)
        for name in names:
            owned = [run for run, owner in (runs or {}).items() if owner == name]
            for place, run in enumerate(owned, _MARKERS.index(self._pens[name]["marker"])):
                self._pens[run] = self._pens[name] | {"marker": _MARKERS[place % len(_MARKERS)]}

    def pen(self, name: str) -> dict[str, Any]:
        return self._pens.get(name, {"color": GREY, "marker": "o"})

    def colour(self, name: str) -> str:
        return self.pen(name)["color"]

    def following(self, names: Iterable[str]) -> "Palette":
        """For what is no system, with the colours that the systems have left."""
        return Palette(list(names), first=self._count)


def legend_height(names: Iterable[str]) -> float:
    labels = list(map(wrapped, names))
    lines = sum(1 + label.count("\n") for label in labels)
    return 0.15 + _LEGEND_LINE * math.ceil(lines / _legend_columns(labels))


def add_legend(figure: Figure, pens: Mapping[str, Mapping[str, Any]]) -> None:
    labels, handles = list(map(wrapped, pens)), [Line2D([], [], **pen) for pen in pens.values()]
    place: Any = "outside upper center" if figure.get_constrained_layout() else "upper center"
    figure.legend(handles, labels, loc=place, ncols=_legend_columns(labels), columnspacing=1.2)


def _legend_columns(labels: Sequence[str]) -> int:
    longest = max(len(line) for label in labels for line in label.splitlines())
    return _LEGEND_CHARACTERS // (longest + _LEGEND_KEY)


def wrapped(name: str) -> str:
    return textwrap.fill(name, 22)


def grouped(rows: Rows, *keys: str) -> dict[Any, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[key] for key in keys) if len(keys) > 1 else row[keys[0]]].append(row)
    return groups
