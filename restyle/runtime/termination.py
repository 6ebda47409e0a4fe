"""SIGTERM, as systemd, Docker and `timeout` send it."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager


class _Terminated(BaseException):
    pass


@contextmanager
def tidy_on_sigterm() -> Iterator[None]:
    """Unwind as Ctrl-C does, so that no draft of a file is left, and then end by the signal."""

    def unwind(*_: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a second one does not wait
        raise _Terminated

    signal.signal(signal.SIGTERM, unwind)
    try:
        yield
    except _Terminated:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)  # Prefect puts `unwind` back as a flow ends
        signal.raise_signal(signal.SIGTERM)
        raise SystemExit(128 + signal.SIGTERM) from None  # a container's first process ignores it
