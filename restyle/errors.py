"""The one error that users are meant to see, and how a process reports it."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager


class RestyleError(Exception):
    """A fault that the user can mend. The message is one line that names the cause."""


class Unavailable(RestyleError):
    """A teacher cannot be asked now, through no fault of the text."""


def warn(text: str) -> None:
    print(f"warning: {text}", file=sys.stderr, flush=True)


def describe_os_error(error: OSError) -> str:
    place = f": {error.filename}" if error.filename else ""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"the disk is full{place}. Free some space and run the command again."
    return f"{error.strerror or error}{place}"


@contextmanager
def one_line_errors() -> Iterator[None]:
    """End the process with one line, and no traceback, on a fault that is not a bug of ours."""
    try:
        yield
    except RestyleError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        sys.exit(f"error: {describe_os_error(error)}")
    except KeyboardInterrupt:
        sys.exit(130)
