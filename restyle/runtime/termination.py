"""Ctrl-C, and SIGTERM as systemd, Docker and `timeout` send it."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

_RETRY_SECONDS = 0.05


class _Terminated(BaseException):
    pass


@contextmanager
def tidy_on_sigterm() -> Iterator[None]:
    """Unwind as Ctrl-C does, so that no draft of a file is left, and then end by the signal."""

    def unwind(number: int, frame: FrameType | None) -> None:
        if not _postponed(number, frame):
            signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a second one does not wait
            raise _Terminated

    signal.signal(signal.SIGTERM, unwind)
    try:
        yield
    except _Terminated:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)  # Prefect puts `unwind` back as a flow ends
        signal.raise_signal(signal.SIGTERM)
        raise SystemExit(128 + signal.SIGTERM) from None  # a container's first process ignores it


@contextmanager
def quiet_on_ctrl_c() -> Iterator[None]:
    """End with the status 130 and no traceback, whenever it comes."""

    def interrupt(number: int, frame: FrameType | None) -> None:
        if not _postponed(number, frame):
            raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:  # a shell's background job
        yield
        return
    try:
        signal.signal(signal.SIGINT, interrupt)
        yield
    except KeyboardInterrupt:
        raise SystemExit(128 + signal.SIGINT) from None
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # an exit handler would print the exception


def _postponed(number: int, frame: FrameType | None) -> bool:
    """Send the signal again shortly if it came during an import.

    There, libraries turn the exception into another, or print it and go on, as Prefect does.
    """
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib."):
        frame = frame.f_back
    if frame:
        retry = threading.Timer(_RETRY_SECONDS, signal.pthread_kill, (threading.get_ident(), number))
        retry.daemon = True
        retry.start()
    return frame is not None
