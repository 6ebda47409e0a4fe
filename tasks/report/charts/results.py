"""Which charts of results the report has, and what is said under them."""

from collections.abc import Iterator

from restyle.tasks.report.charts import bars, lines, scatters
from restyle.tasks.report.charts.look import WIDTH, Chart, Palette, grouped
from restyle.tasks.report.charts.releases import releases_chart
from restyle.tasks.report.contents import LEAST_QUALITY, STRENGTH, Contents
from restyle.tasks.report.estimates import HEADLINES
from restyle.tasks.report.tables import Rows

_SCORES = {"acceptable": "Acceptable rewrites", "usable": "Usable rewrites", "joint": "The joint score"}
_SLIGHT = 1.0  # points
_CROWD = 10  # points; more get the page's whole width


def result_charts(contents: Contents, palette: Palette, min_quality: float) -> Iterator[Chart]:
    headline, content, rows = contents.headline, contents.content, contents.leaderboard.rows
    for key in HEADLINES[HEADLINES.index(headline.key) :]:
        yield Chart(
            key, f"{_SCORES[key]}, with 95% intervals.", bars.scores(rows, key, _SCORES[key], palette)
        )
    if answers := contents.answered.rows:
        caption = f"{LEAST_QUALITY} {_trend(answers)} A marker shows the model's own setting."
        yield Chart("answered", caption, lines.answered(answers, min_quality, headline.title, palette))
    if (cascades := contents.cascades.rows) or contents.worth.rows:
        caption = "Quality against cost, with 95% intervals: better is up and to the left."
        caption += " A dashed line is a cascade as it passes on more." * bool(cascades)
        figure = scatters.worth(rows, cascades, headline.key, _SCORES[headline.key], palette)
        yield Chart("worth", caption, figure)
    yield _tradeoff(contents, palette)
    if strengths := contents.strengths.rows:
        yield Chart(
            "strengths",
            f"Style and content by strength, of every attempt. {STRENGTH}",
            lines.strengths(strengths, content, palette),
        )
    if rows := contents.neighbours.rows:
        caption = "The number of sentences that TSST retrieves, with 95% intervals."
        yield Chart("neighbours", caption + _budget_remark(rows), lines.neighbours(rows, content, palette))
    if rows := [row for row in contents.ablations.rows if row["gain"]]:
        caption = f"What each ablation or variant does to {headline.title}, with paired 95% intervals."
        yield Chart("ablations", caption + _budget_remark(rows), bars.ablations(rows, headline, palette))
    if rows := contents.history.events.rows:
        yield releases_chart(rows)


def _trend(answers: Rows) -> str:
    """From the lowest least quality to the highest."""
    gains = {
        name: curve[-1]["acceptable"] - curve[0]["acceptable"]
        for name, curve in grouped(answers, "system").items()
    }
    better = [name for name, gain in gains.items() if gain >= _SLIGHT]
    others = [name for name in gains if name not in better]
    parts = [f"are better for {', '.join(better)}"] * bool(better) + [
        f"are no better for {', '.join(others)}"
    ] * bool(others)
    return f"With a higher one, the answers that are left {', and '.join(parts)}."


def _tradeoff(contents: Contents, palette: Palette) -> Chart:
    rows, strengths = contents.leaderboard.rows, contents.strengths.rows
    caption = "Style against content, of every attempt: better is up and to the right."
    caption += " A line is one of our systems at rising strength, on a part of the test set." * bool(
        strengths
    )
    sizes = [(2 * WIDTH, 5.2), (WIDTH, 6.5)] if len(rows) > _CROWD else [(WIDTH, 3.8)]
    figures = (scatters.tradeoff(rows, strengths, contents.content, palette, size) for size in sizes)
    return Chart("tradeoff", caption, *figures)


def _budget_remark(rows: Rows) -> str:
    return " Some used a shorter budget." * any(row["budget"] < 1 for row in rows)
