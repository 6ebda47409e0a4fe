"""Progress and time left: a bar in a terminal, a line every few seconds in a log."""

import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from typing import TypeVar

T = TypeVar("T")

# As `track` prints it to a log.
PROGRESS_LINE = re.compile(r"(?P<label>.+): (?P<done>\d+)/(?P<total>\d+), (?P<left>.+ left)")

_SECONDS_BETWEEN_LINES = 5.0


def track(items: Iterable[T], label: str, total: int, size: Callable[[T], int] = lambda _: 1) -> Iterator[T]:
    """Yield `items`, whose sizes add up to `total`, and report on stderr how far they have come."""
    if sys.stderr.isatty():
        from rich import console, progress

        with progress.Progress(console=console.Console(stderr=True), transient=True) as bar:
            task = bar.add_task(label, total=total)
            for item in items:
                yield item
                bar.advance(task, size(item))
        return
    started = reported = time.monotonic()
    done = 0
    for item in items:
        yield item
        now, done = time.monotonic(), done + size(item)
        if done and now - reported >= _SECONDS_BETWEEN_LINES:
            left = timedelta(seconds=round((now - started) * max(total - done, 0) / done))
            print(f"{label}: {done}/{total}, {left} left", file=sys.stderr, flush=True)
            reported = now


class Tally:
    """Progress through a stream, whose length is not known."""

    def __init__(self) -> None:
        self._started = self._reported = time.monotonic()

    def show(self, done: int) -> None:
        now, in_terminal = time.monotonic(), sys.stderr.isatty()
        if in_terminal or now - self._reported >= _SECONDS_BETWEEN_LINES:
            line = f"{done:,} done, {done / max(now - self._started, 1):,.0f} a second"
            print(line, end="\r" if in_terminal else "\n", file=sys.stderr, flush=True)
            self._reported = now

    def clear(self) -> None:
        if sys.stderr.isatty():
            print("\x1b[K", end="", file=sys.stderr)


def in_words(seconds: float) -> str:
    """An estimate, no more exactly than it is known."""
    if seconds < 90:
        return "about a minute"
    minutes = round(seconds / 60) if seconds < 900 else 5 * round(seconds / 300)
    return f"about {minutes} minutes" if minutes <= 120 else f"about {round(seconds / 3600)} hours"
