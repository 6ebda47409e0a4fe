"""A teacher behind an OpenAI-compatible endpoint.

What a server says of a fault is not repeated, since it may quote the key or the text.
"""

import asyncio
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from queue import SimpleQueue

from restyle.distillation.client import ChatClient
from restyle.distillation.naming import IN_A_WORKSPACE, Naming
from restyle.distillation.prompts import Prompt
from restyle.distillation.protocol import Answer, Chat, Fault
from restyle.distillation.replies import TEXT_STATUSES, Reply
from restyle.distillation.settings import Options, Requests
from restyle.errors import RestyleError, Unavailable

_MOST_BLANK = 20  # replies in a row that are cut off or empty
_REASONING_TOKENS = 3000
_CONTROL = "The meeting is on Monday."  # which no server minds
_ADVICE = {
    400: "it may not know {model}, or may need other {options}",
    401: "check the key in {key}",
    402: "check the account's balance",
    403: "check the key in {key}",
    404: "check {model}, and that the endpoint ends in /v1",
    429: "check the account's quota{or_fewer}",
}


@dataclass(frozen=True)
class Sampling:
    """A request's default sampling fields, and how they change for a model that turns out to reason."""

    limit_field: str = "max_tokens"
    reasoning_tokens: int = 0
    temperature: int | None = 0
    reasoning_effort: str | None = None

    def fields(self, sentence: str) -> Options:
        return {
            self.limit_field: len(sentence.encode()) // 2 + 24 + self.reasoning_tokens,
            "temperature": self.temperature,
            "reasoning_effort": self.reasoning_effort,
        }

    def after(self, reply: Reply) -> "Sampling":
        """What to try next, which is the same if nothing is left to try. No step is ever undone."""
        with_room = replace(self, reasoning_tokens=_REASONING_TOKENS)
        if reply.fault is Fault.ERROR and reply.status in (400, 422):
            if reply.param == "max_tokens":
                return replace(with_room, limit_field="max_completion_tokens")
            if reply.param == "temperature":
                return replace(self, temperature=None)
            if self.reasoning_effort:
                return replace(with_room, reasoning_effort=None)
        elif reply.has_reasoned:  # and so never came to its answer
            has_tried = self.reasoning_effort or self.reasoning_tokens
            return with_room if has_tried else replace(self, reasoning_effort="none")
        return self


class ServedTeacher:
    def __init__(self, name: str, endpoint: str, requests: Requests, naming: Naming = IN_A_WORKSPACE) -> None:
        self._name, self._endpoint, self._requests, self._naming = name, endpoint, requests, naming
        self._client, self._sampling = ChatClient(endpoint, requests, naming), Sampling()
        self._blank = 0  # replies in a row
        self.allowance = self._client.allowance

    def identity(self, prompt: Chat) -> list[object]:
        return [self._name, prompt.messages(""), self._requests.options, self._endpoint.rstrip("/")]

    def estimate(self, questions: dict[Prompt, list[str]]) -> str:
        if (count := sum(map(len, questions.values()))) > self._requests.most:
            raise RestyleError(
                f"the teacher has {count:,} sentences to be asked about, and teacher.requests.most is "
                f"{self._requests.most:,}: raise that, or lower the preset's teacher.sentences"
            )
        chats = (prompt.messages(text) for prompt, texts in questions.items() for text in texts)
        words = round(sum(len(message["content"].split()) for chat in chats for message in chat), -2)
        return f"as many requests to {self._endpoint}, of about {words:,} words in all"

    def answers(self, prompt: Chat, sentences: Sequence[str]) -> Iterator[list[Answer]]:
        """Each as soon as it comes. After a fault no more are sent, and those under way are still given."""
        arrived: SimpleQueue[Answer | None] = SimpleQueue()
        asking = self._ask_all(prompt, iter(sentences), arrived.put)
        job = asyncio.run_coroutine_threadsafe(asking, _event_loop(os.getpid()))
        job.add_done_callback(lambda _: arrived.put(None))
        try:
            batch: list[Answer | None] = []
            while None not in batch:
                batch = [arrived.get() for _ in range(arrived.qsize() or 1)]
                yield [answer for answer in batch if answer]
            job.result()
        finally:
            job.cancel()

    async def _ask_all(self, prompt: Chat, sentences: Iterator[str], give: Callable[[Answer], None]) -> None:
        faults: list[Unavailable] = []

        async def work() -> None:
            while not faults and (sentence := next(sentences, None)) is not None:
                try:
                    give(await self._ask(prompt, sentence))
                except Unavailable as fault:
                    faults.append(fault)

        async with asyncio.TaskGroup() as workers:
            for _ in range(self._requests.at_once):
                workers.create_task(work())
        if faults:
            raise faults[0]

    async def _ask(self, prompt: Chat, sentence: str) -> Answer:
        started = time.monotonic()
        reply = await self._reply(prompt, sentence, self._requests.retries)
        seconds, fault = round(time.monotonic() - started, 3), reply.fault
        if _has_failed(reply):
            if not await self._is_the_sentences_fault(prompt, reply):
                raise self._client.unavailable(self._cause_of(reply))
            fault = Fault.REFUSED if 400 <= reply.status < 500 else Fault.BROKEN_OFF
        self._blank = self._blank + 1 if fault in (Fault.CUT_OFF, Fault.EMPTY) else 0
        if self._blank >= _MOST_BLANK:
            raise self._client.unavailable(
                f"gave {_MOST_BLANK} replies in a row that were {fault}: check {self._naming.model} and, "
                f"if it reasons, raise max_tokens in {self._naming.options}"
            )
        ended = fault not in (Fault.CUT_OFF, Fault.BROKEN_OFF)
        return Answer(sentence, reply.text, ended, reply.nll, seconds, fault)

    async def _reply(self, prompt: Chat, sentence: str, retries: int) -> Reply:
        while True:
            sampling = self._sampling
            fields = sampling.fields(sentence) | self._requests.options
            body = {"model": self._name, "messages": prompt.messages(sentence)}
            given = {name: value for name, value in fields.items() if value is not None}
            reply = await self._client.send(body | given, retries)
            if (adapted := sampling.after(reply)) == sampling:
                return reply
            if self._sampling == sampling:  # else another request has moved on already
                self._sampling = adapted

    async def _is_the_sentences_fault(self, prompt: Chat, reply: Reply) -> bool:
        """No list of providers' messages is complete, so the server is tried with a harmless sentence."""
        if reply.status not in (200, *TEXT_STATUSES):
            return False
        return not _has_failed(await self._reply(prompt, _CONTROL, retries=0))

    def _cause_of(self, reply: Reply) -> str:
        if reply.fault is Fault.MALFORMED:
            return "does not answer as OpenAI's chat API does"
        if reply.fault is Fault.BROKEN_OFF:
            return "breaks off its replies with an error"
        if reply.param in self._requests.options:
            return f"refuses {reply.param}, which is in {self._naming.options}"
        or_fewer = self._naming.on_limits(", or lower teacher.requests.at_once")
        names = {"key": self._client.key_name, "or_fewer": or_fewer, **self._naming._asdict()}
        advice = _ADVICE.get(reply.status, "").format(**names)
        return f"answered with the status {reply.status}{advice and ': '}{advice}"


def _has_failed(reply: Reply) -> bool:
    return reply.fault in (Fault.ERROR, Fault.MALFORMED, Fault.BROKEN_OFF)


@cache
def _event_loop(process: int) -> asyncio.AbstractEventLoop:
    """In a thread, since the caller's may run a loop already. A fork has no threads, so it gets its own."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="teacher", daemon=True).start()
    return loop
