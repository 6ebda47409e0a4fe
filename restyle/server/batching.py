"""Concurrent requests share calls to the model, which runs in one thread beside the event loop."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from restyle.api import Model
from restyle.errors import Unavailable
from restyle.results import Rewrite

MAX_REQUESTS = 256
MAX_QUEUED_CHARACTERS = 2_000_000
TURN_CHARACTERS = 4_000  # a larger request goes in turns, so that small ones do not wait for all of it
BATCH_CHARACTERS = 16_000
GATHER_SECONDS = 0.002


class Overloaded(Exception):
    """The queue is full."""


class Abandoned(Exception):
    """The client has gone."""


@dataclass(frozen=True)
class Options:
    """What texts must have in common to be rewritten in one call."""

    model: Model
    to: str
    strength: float
    keep: tuple[str, ...]
    min_quality: float | None = None

    def rewrite(self, texts: Sequence[str]) -> list[Rewrite]:
        return self.model.transfer_many(
            texts, to=self.to, strength=self.strength, keep=self.keep, min_quality=self.min_quality
        )


@dataclass(frozen=True, eq=False)
class _Turn:
    texts: list[str]
    options: Options
    result: asyncio.Future[list[Rewrite]]


class Batcher:
    def __init__(self) -> None:
        self._waiting: list[_Turn] = []
        self._arrived = asyncio.Event()
        self._requests = 0
        self._characters = 0

    async def rewrite(
        self, texts: Sequence[str], options: Options, has_left: Callable[[], Awaitable[bool]]
    ) -> list[Rewrite]:
        rewrites: list[Rewrite] = []
        with self._place_in_queue(sum(map(len, texts))):
            for part in _turns(texts):
                if rewrites and await has_left():
                    raise Abandoned
                turn = _Turn(part, options, asyncio.get_running_loop().create_future())
                self._waiting.append(turn)
                self._arrived.set()
                rewrites += await asyncio.shield(turn.result)
        return rewrites

    async def run(self) -> None:
        while True:
            await self._arrived.wait()
            await self._gather()
            await self._answer(self._next_batch())
            if not self._waiting:
                self._arrived.clear()

    @contextmanager
    def _place_in_queue(self, characters: int) -> Iterator[None]:
        if self._requests >= MAX_REQUESTS or self._characters + characters > MAX_QUEUED_CHARACTERS:
            raise Overloaded
        self._requests += 1
        self._characters += characters
        try:
            yield
        finally:
            self._requests -= 1
            self._characters -= characters

    async def _gather(self) -> None:
        """Wait while requests keep coming: the clients that were just answered are about to ask again."""
        for _ in range(10):
            before = len(self._waiting)
            await asyncio.sleep(GATHER_SECONDS)
            if len(self._waiting) == before:
                return

    def _next_batch(self) -> list[_Turn]:
        """The oldest turn, and those after it that have its options."""
        options, room = self._waiting[0].options, BATCH_CHARACTERS
        batch, rest = [], []
        for turn in self._waiting:
            if room > 0 and turn.options == options:
                batch.append(turn)
                room -= sum(map(len, turn.texts))
            else:
                rest.append(turn)
        self._waiting = rest
        return batch

    async def _answer(self, batch: list[_Turn]) -> None:
        texts = [text for turn in batch for text in turn.texts]
        try:
            rewrites = iter(await asyncio.to_thread(batch[0].options.rewrite, texts))
        except Exception as error:
            if len(batch) == 1 or isinstance(error, Unavailable):
                for turn in batch:
                    turn.result.set_exception(error)
                return
            for turn in batch:  # alone, only the request at fault fails
                await self._answer([turn])
        else:
            for turn in batch:
                turn.result.set_result([next(rewrites) for _ in turn.texts])


def _turns(texts: Sequence[str]) -> Iterator[list[str]]:
    part: list[str] = []
    size = 0
    for text in texts:
        if part and size + len(text) > TURN_CHARACTERS:
            yield part
            part, size = [], 0
        part.append(text)
        size += len(text)
    yield part  # even if there are no texts, so that the model still checks the options
