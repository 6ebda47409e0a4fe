"""The part of the gate that needs no model: whether the data has lost rows or styles."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from restyle.releases.records import RECORD, SEEN, Release
from restyle.releases.store import Releases
from restyle.text.styles import style_among

_MOST_LOST = 0.2  # of the sentences, in all or of one style
_NEGLIGIBLE = 5  # sentences; in a small start, so few may be more than that share


class _Change(NamedTuple):
    style: str | None  # None for all together
    before: int
    after: int
    when: str


def sentences_by_style(summary: Mapping[str, Any]) -> dict[str, int]:
    """The judges' sentences, since no limit cuts those and no teacher adds to them."""
    counts = summary["counts"]
    return {style: counts["judge_train"][style] + counts["judge_dev"][style] for style in summary["styles"]}


def lost_styles(offered: Sequence[str], styles: Sequence[str]) -> list[str]:
    """A style that `data.to` now leaves out is still among `styles`, and was given up on purpose."""
    return [style for style in offered if style_among(style, styles) is None]


def lost_styles_reason(lost: Sequence[str]) -> str:
    return f"the candidate lacks styles that the live model offers: {', '.join(lost)}"


def lost_rows(sentences: Mapping[str, int], releases: Releases) -> str | None:
    """Why data of this size is refused: the greatest fall in all or, failing that, of a style."""
    falls = [
        change
        for when, earlier in _baselines(releases)
        for change in _changes(earlier, sentences, when)
        if change.before - change.after > max(_MOST_LOST * change.before, _NEGLIGIBLE)
    ]
    if not falls:
        return None
    style, before, after, when = min(
        falls, key=lambda fall: (fall.style is not None, fall.after / fall.before)
    )
    return (
        f"{'the data' if style is None else f'the style {style!r}'} has lost {1 - after / before:.0%} of its "
        f"rows: it has {after:,} sentences to learn from, and had {before:,} {when}. If that is on purpose, "
        "run `restyle retrain --accept-data-loss` once"
    )


def _changes(earlier: Mapping[str, int] | int, now: Mapping[str, int], when: str) -> Iterator[_Change]:
    if isinstance(earlier, int):
        yield _Change(None, earlier, sum(now.values()), when)
        return
    yield _Change(None, sum(earlier.values()), sum(now.values()), when)
    for style, count in earlier.items():
        name = style_among(style, list(now))
        yield _Change(style, count, 0 if name is None else now[name], when)


def _baselines(releases: Releases) -> Iterator[tuple[str, Mapping[str, int] | int]]:
    """The data of the live release and of those before it, so that small losses add up.

    The last loss that was accepted is as far back as they go.
    """
    if not (lineage := releases.lineage()):
        return
    live, oldest = lineage[0], lineage[-1]
    for event in reversed(releases.events()):
        if event.accepted_loss and event.sentences:
            yield f"when a loss was accepted on {event.time:%Y-%m-%d}", event.sentences
            return
        if event.action == "released" and event.release in lineage:
            if event.sentences:
                yield f"in release {event.release}", event.sentences
            elif event.release == live and (total := _learnt_by(releases, live)):
                yield f"in release {live}", total
            if event.release == oldest:
                return


def _learnt_by(releases: Releases, number: int) -> int | None:
    """For a release that recorded no counts. Its data had at least as many, unless a teacher wrote some."""
    from restyle.releases.seen import count_seen

    folder = releases.folder(number)
    if releases.damage_of(number) or Release.read(folder / RECORD).settings["data"].get("small_start"):
        return None
    return count_seen(folder / SEEN)
