"""The cap on a served teacher's requests, `teacher.requests.most`."""

import threading
import time
from collections import deque
from collections.abc import Iterable
from itertools import islice

from restyle.distillation.naming import IN_A_WORKSPACE, Naming
from restyle.errors import RestyleError, Unavailable

_DAY = 24 * 3600


class AllowanceSpent(Unavailable):
    retry_after: float = _DAY  # seconds until a request may be sent again


class Allowance:
    """So many requests in any 24 hours."""

    def __init__(self, most: int, naming: Naming = IN_A_WORKSPACE) -> None:
        self._most, self._naming = most, naming
        self._sent: deque[float] = deque()
        self._lock = threading.RLock()

    def left(self) -> int:
        with self._lock:
            while self._sent and self._sent[0] < time.monotonic() - _DAY:
                self._sent.popleft()
            return self._most - len(self._sent)

    def outage(self) -> str | None:
        if self.left():
            return None
        limit = self._naming.on_limits("teacher.requests.most") or "the most that restyle sends"
        return f"{self._naming.role} has had {self._most:,} requests in a day, which is {limit}"

    def admit(self, sentences: Iterable[object]) -> None:
        """Refuse a job that it could not finish."""
        left = self.left()
        if any(True for _ in islice(sentences, left, None)):
            self._check()
            limit = self._naming.on_limits("teacher.requests.most") or f"a day's {self._most:,}"
            raise RestyleError(
                f"this job has more sentences than the {left:,} requests that are left of {limit}, "
                f"so none was sent: give fewer{self._naming.on_limits(', or raise that')}"
            )

    def _check(self) -> None:
        with self._lock:
            if outage := self.outage():
                error = AllowanceSpent(outage)
                error.retry_after = self._sent[0] + _DAY - time.monotonic()
                raise error

    def spend(self) -> None:
        with self._lock:
            self._check()
            self._sent.append(time.monotonic())
