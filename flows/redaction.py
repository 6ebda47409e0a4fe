"""What is kept from a Prefect server, which more people may read than may read the data."""

import os
import re
from collections.abc import Iterator
from contextlib import ContextDecorator, contextmanager
from types import TracebackType

from restyle.errors import RestyleError, describe_os_error
from restyle.flows.commands import Crash

_HIDDEN = "[redacted]"
_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD|AUTH_STRING", re.IGNORECASE)
_SHORTEST_SECRET = 8  # TOKENIZERS_PARALLELISM=false is none
_URL_LOGIN = re.compile(r"(?<=://)[^\s/]+(?=@)")
_URL_QUERY = re.compile(r"(://[^\s?]+\?)\S+")
# Our messages give a user's text only as its `repr`.
_QUOTED = re.compile(r"""(?<!\w)b?(?P<quote>['"])(?P<text>(?:\\.|[^\\])*?)(?P=quote)""")
_NAME = re.compile(r"[\w./-]*(@[\w-]+)?", re.ASCII)  # of a style, a column, a file or a stage


def redact(text: str) -> str:
    """Without the environment's keys, a URL's credentials, or anything in quotes that is more than a name."""
    secrets = [value.strip() for name, value in os.environ.items() if _SECRET_NAME.search(name)]
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, _HIDDEN)
    text = _URL_QUERY.sub(rf"\1{_HIDDEN}", _URL_LOGIN.sub(_HIDDEN, text))
    return _QUOTED.sub(lambda quoted: quoted[0] if _NAME.fullmatch(quoted["text"]) else _HIDDEN, text)


class RunError(RestyleError):
    """Stands for `original` in a run's state and log."""

    original: Exception


class redacted_errors(ContextDecorator):  # not a generator, which could not be sent to a Dask worker
    """For the body of every flow and task, since Prefect records what they raise, with its causes."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, frames: TracebackType | None) -> None:
        # A Crash names only a command and its exit status.
        if isinstance(error, Exception) and not isinstance(error, RunError | Crash):
            told = redact(describe(error)) if _is_expected(error) else f"{type(error).__name__}: {_HIDDEN}"
            stand_in = RunError(told)
            stand_in.original = error
            raise stand_in.with_traceback(frames) from None


def describe(error: Exception) -> str:
    if not _is_expected(error):
        return repr(error)
    return describe_os_error(error) if isinstance(error, OSError) else str(error)


def _is_expected(error: Exception) -> bool:
    """The message of any other, which is a bug's, may hold anything."""
    return isinstance(error, RestyleError | OSError)


@contextmanager
def original_errors() -> Iterator[None]:
    """Around a flow that a command calls: its terminal gets the whole message."""
    try:
        yield
    except RunError as error:
        raise error.original from error.original.__cause__
