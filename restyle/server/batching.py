"""Requests take turns at the model, which runs in one thread beside the event loop.

Short requests share a call. A long one goes a step at a time, and the short ones are served between steps.
"""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from restyle.api import Model
from restyle.errors import Unavailable
from restyle.results import Rewrite
from restyle.rewriting.engine import Steps, advance
from restyle.server.model_calls import Options

MAX_REQUESTS = 256
MAX_QUEUED_CHARACTERS = 2_000_000
BATCH_TURNS = 4  # the short requests of one call may hold so many turns' worth
GATHER_SECONDS = 0.002
TURN_SECONDS = 0.5
LEAST_CHARACTERS = 250  # a few sentences, or a slow model would lose all that it gains from batches
MOST_CHARACTERS = 4_000
_GROWTH = 4  # at most, since one turn's sentences may have been easy


class AdaptiveBatchSize:
    """How many characters to rewrite in a turn. Models differ a thousandfold in speed, so it is timed."""

    def __init__(self) -> None:
        self.characters = LEAST_CHARACTERS

    def update(self, characters: int, seconds: float) -> None:
        """Learn from a turn that rewrote so many characters."""
        if characters:
            fitting = int(characters * TURN_SECONDS / max(seconds, 1e-6))
            self.characters = max(LEAST_CHARACTERS, min(fitting, _GROWTH * self.characters, MOST_CHARACTERS))


class Overloaded(Exception):
    """The queue is full."""


@dataclass(eq=False)
class _Request:
    texts: Sequence[str]
    options: Options
    result: asyncio.Future[list[Rewrite]] = field(default_factory=asyncio.Future)

    @property
    def characters(self) -> int:
        return sum(map(len, self.texts))

    def settle(self, outcome: list[Rewrite] | Exception) -> None:
        if self.result.cancelled():
            return
        if isinstance(outcome, Exception):
            self.result.set_exception(outcome)
        else:
            self.result.set_result(outcome)


class Batcher:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._step_sizes: WeakKeyDictionary[Model, AdaptiveBatchSize] = WeakKeyDictionary()
        # Apart, since a shared call may be quick only because its texts needed no rewriting.
        self._batch_sizes: WeakKeyDictionary[Model, AdaptiveBatchSize] = WeakKeyDictionary()
        self._short: list[_Request] = []
        self._long: dict[_Request, Steps] = {}  # in the order of their next turns
        self._arrived = asyncio.Event()
        self._requests = 0
        self._characters = 0

    async def rewrite(self, texts: Sequence[str], options: Options) -> list[Rewrite]:
        """If this is cancelled, what is left of the work is dropped."""
        request = _Request(texts, options)
        size = self._step_sizes.setdefault(options.model, AdaptiveBatchSize())
        with self._place_in_queue(request):
            if request.characters <= size.characters:
                self._short.append(request)
            else:
                self._long[request] = options.in_steps(texts, lambda: size.characters)
            self._arrived.set()
            return await request.result

    async def run(self) -> None:
        while True:
            await self._arrived.wait()
            await self._gather()
            if self._short:
                await self._answer(self._next_batch())
            if self._long:
                await self._step(next(iter(self._long)))
            if not (self._short or self._long):
                self._arrived.clear()

    @contextmanager
    def _place_in_queue(self, request: _Request) -> Iterator[None]:
        if self._requests >= MAX_REQUESTS or self._characters + request.characters > MAX_QUEUED_CHARACTERS:
            raise Overloaded
        self._requests += 1
        self._characters += request.characters
        try:
            yield
        finally:
            self._requests -= 1
            self._characters -= request.characters
            self._long.pop(request, None)
            if request in self._short:
                self._short.remove(request)

    async def _gather(self) -> None:
        """Wait while requests keep coming: the clients that were just answered are about to ask again."""
        for _ in range(10):
            before = len(self._short)
            await asyncio.sleep(GATHER_SECONDS)
            if len(self._short) == before:
                return

    def _next_batch(self) -> list[_Request]:
        """The oldest short request, and those after it that have its options."""
        options = self._short[0].options
        room = BATCH_TURNS * self._batch_sizes.setdefault(options.model, AdaptiveBatchSize()).characters
        batch, rest = [], []
        for request in self._short:
            if room > 0 and request.options == options:
                batch.append(request)
                room -= request.characters
            else:
                rest.append(request)
        self._short = rest
        return batch

    async def _answer(self, batch: list[_Request]) -> None:
        texts = [text for request in batch for text in request.texts]
        options, started = batch[0].options, self._clock()
        try:
            rewrites = iter(await asyncio.to_thread(options.rewrite, texts))
        except Exception as error:
            for request in batch:
                if len(batch) == 1 or isinstance(error, Unavailable):
                    request.settle(error)
                elif not request.result.cancelled():
                    await self._answer([request])  # alone, only the request at fault fails
        else:
            self._batch_sizes[options.model].update(sum(map(len, texts)), self._clock() - started)
            for request in batch:
                request.settle([next(rewrites) for _ in request.texts])

    async def _step(self, request: _Request) -> None:
        steps, started = self._long[request], self._clock()
        try:
            characters, rewrites = await asyncio.to_thread(advance, steps)
        except Exception as error:
            self._long.pop(request, None)
            request.settle(error)
            return
        self._step_sizes[request.options.model].update(characters, self._clock() - started)
        if rewrites is not None:
            self._long.pop(request, None)
            request.settle(rewrites)
        elif characters and request in self._long:  # a step that only read does not use up its turn
            self._long[request] = self._long.pop(request)
