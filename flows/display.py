"""What a run shows: a live row for each running stage in a terminal, and plain lines in a log."""

import time
from datetime import timedelta
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeElapsedColumn

from restyle.runtime.progress import PROGRESS_LINE


class Display:
    def __init__(self, stages: int) -> None:
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
        self._rows = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(bar_width=20),
            TimeElapsedColumn(),
            TextColumn("{task.fields[left]}"),
            console=self._console,
            refresh_per_second=2,
            transient=True,
            disable=not self._console.is_interactive,
        )
        self._all = self._rows.add_task("all stages", total=stages, left="")
        self._running: dict[str, tuple[TaskID, float]] = {}
        self._stages, self._done = stages, 0

    def __enter__(self) -> Self:
        self._rows.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._rows.live.stop()

    def started(self, stage: str) -> None:
        self._running[stage] = self._rows.add_task(stage, total=None, left=""), time.monotonic()
        if self._rows.disable:
            self._console.print(f"{stage}: started")

    def line(self, stage: str, text: str) -> None:
        if not self._rows.disable and (step := PROGRESS_LINE.fullmatch(text)):
            done, total, row = int(step["done"]), int(step["total"]), self._running[stage][0]
            self._rows.update(row, description=step["label"], completed=done, total=total, left=step["left"])
        else:
            named = text.startswith((stage, stage.replace("@", "-")))
            self._console.print(text if named else f"{stage}: {text}")

    def finished(self, stage: str) -> None:
        row, since = self._running.pop(stage)
        self._done += 1
        self._rows.remove_task(row)
        self._rows.update(self._all, completed=self._done, left=f"{self._stages - self._done} to go")
        took = timedelta(seconds=round(time.monotonic() - since))
        self._console.print(f"{stage}: done in {took} ({self._done} of {self._stages})")
