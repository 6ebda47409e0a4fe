"""The cap on a served teacher's requests, `teacher.requests.most`."""

import threading
import time
from collections import deque

from restyle.errors import Unavailable

_DAY = 24 * 3600


class AllowanceSpent(Unavailable):
    retry_after: float = _DAY  # seconds until a request may be sent again


class Allowance:
    """So many requests in any 24 hours."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._sent: deque[float] = deque()
        self._lock = threading.RLock()

    def left(self) -> int:
        with self._lock:
            while self._sent and self._sent[0] < time.monotonic() - _DAY:
                self._sent.popleft()
            return self._most - len(self._sent)

    def check(self) -> None:
        with self._lock:
            if not self.left():
                error = AllowanceSpent(
                    f"the teacher has had {self._most:,} requests in a day, which is teacher.requests.most"
                )
                error.retry_after = self._sent[0] + _DAY - time.monotonic()
                raise error

    def spend(self) -> None:
        with self._lock:
            self.check()
            self._sent.append(time.monotonic())
