"""A teacher behind an OpenAI-compatible endpoint.

The client retries time-outs, rate limits and server errors, and obeys Retry-After. What a server says of a
fault is not repeated, since it may quote the key or the text.
"""

import os
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.parse import urlsplit

import openai

from restyle.errors import RestyleError, Unavailable
from restyle.teaching.prompts import Prompt
from restyle.teaching.protocol import Answer
from restyle.teaching.settings import KEY, Requests

_MOST_CUT_OFF = 20
_DAY = 24 * 3600
_FAULTS_OF_A_TEXT = (
    "content_filter",
    "content_policy_violation",
    "context_length_exceeded",
    "invalid_prompt",
)
_ADVICE = {
    400: "it may not know teacher.model, or may need other teacher.requests.options",
    401: f"check the key in {KEY}",
    403: f"check the key in {KEY}",
    404: "check teacher.model, and that the endpoint ends in /v1",
    429: "check the account's quota, or lower teacher.requests.at_once",
}


class ServedTeacher:
    def __init__(self, name: str, endpoint: str, requests: Requests) -> None:
        self._name, self._endpoint, self._requests = name, endpoint, requests
        self._sent: deque[float] = deque()
        self._cut_off = 0  # replies in a row
        self._lock = threading.Lock()
        key = os.environ.get(KEY, "").strip() or "none"
        if not (key.isascii() and key.isprintable()):
            raise RestyleError(f"{KEY} has a character that no key has")
        self._client = openai.OpenAI(
            base_url=endpoint,
            api_key=key,
            timeout=requests.timeout,
            max_retries=requests.retries,
            # A redirect, or a proxy on the way to this machine, would take the text where nobody said.
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False,
                trust_env=not _is_loopback(endpoint),
                event_hooks={"request": [self._count]},
            ),
        )

    def identity(self, prompt: Prompt) -> list[object]:
        return [self._name, prompt.messages(""), self._requests.options]

    def estimate(self, questions: dict[Prompt, list[str]]) -> str:
        if (count := sum(map(len, questions.values()))) > self._requests.most:
            raise RestyleError(
                f"the teacher has {count:,} sentences to be asked about, and teacher.requests.most is "
                f"{self._requests.most:,}: raise that, or lower the preset's teacher.sentences"
            )
        messages = (m for prompt, own in questions.items() for text in own for m in prompt.messages(text))
        words = round(sum(len(message["content"].split()) for message in messages), -2)
        return f"as many requests to {self._endpoint}, of about {words:,} words in all"

    def answers(self, prompt: Prompt, sentences: Sequence[str]) -> Iterator[list[Answer]]:
        """After a fault no more are sent, and those that were under way are still given."""
        faults: list[Unavailable] = []

        def asked(sentence: str) -> list[Answer]:
            try:
                return [] if faults else [self._ask(prompt, sentence)]
            except Unavailable as fault:
                faults.append(fault)
                return []

        pool = ThreadPoolExecutor(self._requests.at_once)
        try:
            yield from pool.map(asked, sentences)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        if faults:
            raise faults[0]

    def _ask(self, prompt: Prompt, sentence: str) -> Answer:
        started = time.monotonic()
        options = {"temperature": 0, "max_tokens": len(sentence.encode()) // 2 + 24} | self._requests.options
        try:
            reply = self._client.chat.completions.create(
                model=self._name,
                messages=prompt.messages(sentence),  # type: ignore[arg-type]
                extra_body={name: value for name, value in options.items() if value is not None},
            )
            text, ended, doubt = _said(reply.choices[0])
        except openai.APIStatusError as error:
            if error.code not in _FAULTS_OF_A_TEXT:
                advice = f": {_ADVICE[error.status_code]}" if error.status_code in _ADVICE else ""
                raise self._unavailable(f"answered with the status {error.status_code}{advice}") from None
            text, ended, doubt = "", True, None
        except openai.APITimeoutError:
            late = f"did not answer in {self._requests.timeout:g} seconds, which is teacher.requests.timeout"
            raise self._unavailable(late) from None
        except openai.APIConnectionError:
            raise self._unavailable("cannot be reached") from None
        except _Spent:
            spent = f"has had {self._requests.most:,} requests in a day, which is teacher.requests.most"
            raise self._unavailable(spent) from None
        except (AttributeError, IndexError, TypeError, ValueError):  # the client checks no reply's shape
            raise self._unavailable("does not answer as OpenAI's chat API does") from None
        self._cut_off = 0 if ended else self._cut_off + 1
        if self._cut_off >= _MOST_CUT_OFF:
            raise self._unavailable(
                "cuts every reply off: if it reasons, raise max_tokens in teacher.requests.options"
            )
        return Answer(sentence, text, ended, doubt, round(time.monotonic() - started, 3))

    def _count(self, _: object) -> None:
        with self._lock:
            now = time.monotonic()
            while self._sent and self._sent[0] < now - _DAY:
                self._sent.popleft()
            if len(self._sent) >= self._requests.most:
                raise _Spent
            self._sent.append(now)

    def _unavailable(self, fault: str) -> Unavailable:
        return Unavailable(f"the teacher at {self._endpoint} {fault}")


class _Spent(openai.OpenAIError):
    """Of the client's own kind, which it does not retry."""


def _is_loopback(endpoint: str) -> bool:
    host = urlsplit(endpoint).hostname or ""
    return host in ("localhost", "::1") or host.startswith("127.")


def _said(choice: Any) -> tuple[str, bool, float | None]:
    if choice.finish_reason == "content_filter" or choice.message.refusal:
        return "", True, None
    text = (choice.message.content or "").rpartition("</think>")[2].strip()
    tokens = choice.logprobs and choice.logprobs.content
    doubt = round(-sum(token.logprob for token in tokens), 2) if tokens else None
    return text.encode(errors="replace").decode(), choice.finish_reason != "length", doubt
