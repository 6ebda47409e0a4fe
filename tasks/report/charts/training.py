"""Training curves: a chart for each method, with a panel for each figure that it logs."""

import math
from collections.abc import Iterator

from matplotlib.figure import Figure

from restyle.tasks.report.charts.look import WIDTH, Chart, Palette, add_legend, grouped, legend_height
from restyle.tasks.report.tables import Rows

_SHARED = "shared"
_PANEL = 1.55  # inches high
# The logged names that do not explain themselves.
_METRICS = {
    **{"rec": "reconstruction loss", "cyc": "cycle loss", "adv": "adversarial loss"},
    **{"ret": "retrieval loss", "bow": "bag-of-words loss", "c1": "discriminator loss 1"},
    **{"c2": "discriminator loss 2", "operators": "operators' loss", "pointer": "pointer's loss"},
    **{"classification": "classification loss", "reconstruction": "reconstruction loss"},
}


def training_charts(curves: Rows, palette: Palette) -> Iterator[Chart]:
    for family, rows in grouped(curves, "family").items():
        if family == _SHARED:
            caption, pens = "The shared networks and the judges.", palette.following(grouped(rows, "owner"))
        else:
            caption, pens = f"Systems of the method {family}.", palette
        yield Chart(f"training-{family}", caption, curve_panels(rows, pens))


def curve_panels(rows: Rows, palette: Palette) -> Figure:
    panels, owners = grouped(rows, "phase", "metric"), list(grouped(rows, "owner"))
    lines, legend = math.ceil(len(panels) / 2), legend_height(owners)
    height = _PANEL * lines + legend + 0.05
    # Spaced by hand: a layout engine would take longer than all the rest of the report.
    figure = Figure((WIDTH, height))
    margins = {"left": 0.16, "right": 0.97, "top": 1 - (legend + 0.22) / height, "bottom": 0.42 / height}
    grid = figure.add_gridspec(lines, min(2, len(panels)), wspace=0.55, hspace=0.7, **margins)
    for place, ((phase, metric), curves) in enumerate(panels.items()):
        axes = figure.add_subplot(grid[place])
        for curve in curves:
            axes.plot(
                curve["steps"], curve["points"], markevery=[-1], linewidth=1, **palette.pen(curve["owner"])
            )
        axes.set_title(f"Phase: {phase}", fontsize=8, y=1, pad=4)
        axes.set_xlabel("Round" if phase == "search" else "Step", fontsize=7.5, labelpad=1)
        axes.set_ylabel(_METRICS.get(metric, metric).capitalize(), fontsize=7.5, labelpad=2)
        axes.locator_params(nbins=3)
        axes.tick_params(labelsize=7)
    add_legend(figure, {owner: palette.pen(owner) for owner in owners})
    return figure
