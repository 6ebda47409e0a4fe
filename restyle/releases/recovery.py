"""Rebuilding what a history lacks from the releases' records and the live link, which are written first."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from restyle.errors import RestyleError
from restyle.releases.records import RECORD, Event, Release

_EVENT_START = re.compile(r'\{\s*"time"')


def rebuilt(history: Path, folders: Mapping[int, Path]) -> list[Event]:
    """The events that are whole in a damaged history, and one for each release on disk."""
    salvaged = list(_salvage(history)) if history.exists() else []
    missing = {number: _release_event(number, folders) for number in sorted(folders)}
    events = []
    for event in salvaged:
        recorded = missing.pop(event.release or 0, None) if event.action == "released" else None
        events.append(recorded if recorded and recorded.model else event)
    return sorted([*events, *missing.values()], key=lambda event: event.time.timestamp())


def caught_up(events: Sequence[Event], folders: Mapping[int, Path], link: Path, live: int) -> list[Event]:
    """With the switch to `live`, if a kill came before it was recorded or the link was made by hand."""
    released = {event.release: event for event in events if event.action == "released"}
    missing: list[Event] = []
    number: int | None = live
    while number is not None and number in folders and number not in released:
        released[number] = _release_event(number, folders)
        missing.insert(0, released[number])
        number = released[number].previous
    events = [*events, *missing]
    recorded = next((event.release for event in reversed(events) if event.release), None)
    if live != recorded and live in released:
        rollback = Event(
            time=_modified(link),
            action="rolled back",
            release=live,
            previous=recorded,
            model=released[live].model,
            data_hash=released[live].data_hash,
        )
        events.append(rollback)
    return events


def _salvage(history: Path) -> Iterator[Event]:
    text, decoder = history.read_text("utf-8", "replace"), json.JSONDecoder()
    for start in _EVENT_START.finditer(text):
        with suppress(ValueError):
            yield Event.model_validate(decoder.raw_decode(text, start.start())[0])


def _release_event(number: int, folders: Mapping[int, Path]) -> Event:
    try:
        facts = dict(Release.read(folders[number] / RECORD))
    except (RestyleError, OSError):  # its place in the order is all that is known
        previous = max((other for other in folders if other < number), default=None)
        facts = {"time": _modified(folders[number]), "previous": previous, "model": "", "data_hash": ""}
    return Event.model_validate(facts | {"action": "released", "release": number})


def _modified(path: Path) -> datetime:
    return datetime.fromtimestamp(int(path.lstat().st_mtime), UTC)
