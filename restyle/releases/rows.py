"""The release history, as rows of the view `releases`."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC
from typing import Any

from restyle.errors import RestyleError, warn
from restyle.releases.records import RECORD, Event, Release
from restyle.releases.store import Releases


def release_rows(releases: Releases, events: Sequence[Event] | None = None) -> list[dict[str, Any]]:
    """By default, of the stored events."""
    if damage := releases.damage_of_history():
        warn(f"{damage}. What can be saved of it is shown.")
    rows, released = [], {}
    for number, event in enumerate(events or releases.recovered_events(), 1):
        row = _recorded(releases, event) | _row(event) | {"event": number}
        row |= {"report": str(releases.root / event.report)} if event.report else {}
        if event.action == "released":
            released[event.release] = row
        elif event.action == "rolled back":
            row = released.get(event.release, {}) | row | {"live_measures": None, "p": None}
        rows.append(row)
    return rows


def _recorded(releases: Releases, event: Event) -> dict[str, str]:
    """An older history names no system, but the release's own record does."""
    if event.release is not None:
        with suppress(RestyleError):  # it was pruned
            return {"system": Release.read(releases.folder(event.release) / RECORD).system}
    return {}


def _row(event: Event) -> dict[str, Any]:
    """Without what is not known."""
    row = dict(event) | {"time": event.time.astimezone(UTC).replace(tzinfo=None)}
    if (sentences := event.sentences) is not None:
        row |= {"sentences": sum(sentences.values()), "sentences_by_style": sentences}
    if verdict := event.verdict:
        row |= dict(verdict) | (verdict.candidate or {})
        row |= {"measures": verdict.candidate, "live_measures": verdict.live, "gate_rows": verdict.rows}
    return {name: value for name, value in row.items() if value not in (None, "")}
