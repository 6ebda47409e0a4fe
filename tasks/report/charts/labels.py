"""Naming the points of a scatter plot without one name covering another."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

_FONT_SIZE = 7.5
_DISTANCES = (6, 16, 28, 42, 58, 76, 96, 120)  # in points, nearest first
_ANGLES = [math.radians(angle) for angle in (0, 180, 90, 270, 30, 330, 150, 210, 60, 300, 120, 240)]


def place_labels(
    figure: Figure,
    axes: Axes,
    spots: Sequence[tuple[float, float]],
    names: Sequence[str],
    colours: Sequence[str],
) -> None:
    """Give each name in turn the nearest free place, with a line back to its point if that is far."""
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    scale = 72 / figure.dpi
    frame = Bbox(axes.bbox.get_points() * scale)
    points = axes.transData.transform(np.reshape(spots, (-1, 2))) * scale
    taken = [Bbox([point - 4, point + 4]) for point in points]
    for bars in axes.collections:  # the intervals
        taken += [
            Bbox(axes.transData.transform(path.vertices) * scale).padded(1) for path in bars.get_paths()
        ]
    for spot, point, name, colour in zip(spots, points, names, colours, strict=True):
        half = np.array([0.29 * _FONT_SIZE * len(name), 0.6 * _FONT_SIZE])
        places = []
        for distance in _DISTANCES:
            for angle in _ANGLES:
                heading = np.array([math.cos(angle), math.sin(angle)])
                offset = distance * heading + half * np.sign(heading.round(1))
                box = Bbox([point + offset - half, point + offset + half])
                is_inside = frame.contains(*box.p0) and frame.contains(*box.p1)
                places.append((not is_inside, box.count_overlaps(taken), distance, offset, box))
            if min(place[:2] for place in places) == (False, 0):
                break
        *_, distance, offset, box = min(places, key=lambda place: place[:3])
        taken.append(box)
        line = {"arrowstyle": "-", "color": "#b9c0c8", "linewidth": 0.5, "shrinkA": 0, "shrinkB": 3}
        axes.annotate(
            name,
            spot,
            tuple(offset),
            textcoords="offset points",
            ha="center",
            va="center",
            fontsize=_FONT_SIZE,
            color=colour,
            bbox={"pad": 0, "facecolor": "none", "linewidth": 0},
            arrowprops=line if distance > _DISTANCES[0] else None,
        )
