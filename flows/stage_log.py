"""What a stage prints, as its task run's log and progress artifact."""

import logging
import re
import time
from contextlib import suppress
from uuid import UUID

import httpx
from prefect import get_run_logger
from prefect.artifacts import create_progress_artifact, update_progress_artifact

from restyle.flows.redaction import redact
from restyle.runtime.progress import PROGRESS_LINE

SECONDS_BETWEEN_UPDATES = 10.0  # each is a request, and an event that the server stores

_TRACEBACK = "Traceback (most recent call last):"
_FRAME_OR_TYPE = re.compile(r'  File ".+", line \d+, in \S+$|[\w.]*(Error|Exception)\b')


class StageLog:
    """Make and use it in the task's context."""

    def __init__(self, stage: str) -> None:
        self._stage, self._logger = stage, get_run_logger()
        self._artifact: UUID | None = None
        self._next_update = 0.0
        self._in_traceback = False

    def line(self, text: str) -> None:
        if step := PROGRESS_LINE.fullmatch(text):
            self._in_traceback = False  # the stage has gone on
            if time.monotonic() >= self._next_update:
                self._show(min(100, 100 * int(step["done"]) / max(1, int(step["total"]))), redact(text))
        elif text.endswith(_TRACEBACK):
            self._in_traceback = True
            self._logger.error(_TRACEBACK)
        elif not self._in_traceback:
            self._logger.log(logging.WARNING if text.startswith("warning: ") else logging.INFO, redact(text))
        elif part := _FRAME_OR_TYPE.match(text):  # an exception's message may hold anything, on many lines
            self._logger.error(part[0])

    def finished(self) -> None:
        if self._artifact:
            self._show(100, f"{self._stage}: done")

    def _show(self, percent: float, description: str) -> None:
        with suppress(httpx.HTTPError):  # a server that is restarting must not end hours of training
            if self._artifact:
                update_progress_artifact(self._artifact, percent, description)
            else:
                self._artifact = create_progress_artifact(percent, description=description)  # type: ignore[assignment]
        self._next_update = time.monotonic() + SECONDS_BETWEEN_UPDATES
