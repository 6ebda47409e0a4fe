from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def guarded(stage: str) -> Iterator[None]:
    yield
