"""Requests to an OpenAI-compatible endpoint: which key goes with them, their time limit and their retries."""

import asyncio
import ipaddress
import itertools
import math
import os
import random
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

import httpx2

from restyle.distillation.allowance import Allowance
from restyle.distillation.naming import Naming
from restyle.distillation.protocol import Fault
from restyle.distillation.replies import Reply, read_reply
from restyle.distillation.settings import KEY, OPENAI_KEY, Requests
from restyle.errors import RestyleError, Unavailable

_OPENAI_HOST = "api.openai.com"
_OPENAI_HEADERS = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}
_LONGEST_RETRY_AFTER = 120  # seconds; a server that wants more counts as down


class ChatClient:
    def __init__(self, endpoint: str, requests: Requests, naming: Naming) -> None:
        try:
            self._url = httpx2.URL(f"{endpoint.rstrip('/')}/chat/completions")
        except httpx2.InvalidURL:
            raise RestyleError(f"{naming.role}'s endpoint {endpoint!r} is not an address") from None
        self._endpoint, self._timeout, self._naming = endpoint, requests.timeout, naming
        self.allowance = Allowance(requests.most, naming)
        self.key_name = OPENAI_KEY if _is_openai(self._url) else KEY
        self._http = httpx2.AsyncClient(
            headers=_credentials(self._url),
            # A redirect, or a proxy on the way to this machine, would take the text where nobody said.
            follow_redirects=False,
            trust_env=not _is_loopback(self._url.host),
            timeout=None,  # its own starts again with every byte
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=requests.at_once),
        )

    async def send(self, body: dict[str, Any], retries: int) -> Reply:
        """The first reply that trying again would not change, or the last one."""
        for attempt in itertools.count():
            try:
                response = await self._post(body)
            except (TimeoutError, httpx2.RequestError) as error:
                if attempt == retries:
                    raise self.unavailable(self._cause_of(error)) from None
                wait = _backoff(attempt)
            else:
                reply, asked = read_reply(response.status_code, response.content), _retry_after(response)
                if attempt == retries or not _may_pass(reply) or asked > _LONGEST_RETRY_AFTER:
                    break
                wait = asked or _backoff(attempt, is_rate_limited=reply.status == 429)
            await asyncio.sleep(wait)
        return reply

    def unavailable(self, cause: str) -> Unavailable:
        return Unavailable(f"{self._naming.role} at {self._endpoint} {cause}")

    async def _post(self, body: dict[str, Any]) -> httpx2.Response:
        self.allowance.spend()
        async with asyncio.timeout(self._timeout):
            return await self._http.post(self._url, json=body)

    def _cause_of(self, error: Exception) -> str:
        if isinstance(error, TimeoutError):
            setting = self._naming.on_limits(", which is teacher.requests.timeout")
            return f"did not answer in {self._timeout:g} seconds{setting}"
        return "cannot be reached"


def _is_openai(url: httpx2.URL) -> bool:
    """Its regions, such as eu.api.openai.com, count too."""
    return url.scheme == "https" and url.port is None and f".{url.host}".endswith(f".{_OPENAI_HOST}")


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def _credentials(url: httpx2.URL) -> dict[str, str]:
    variables = {"Authorization": OPENAI_KEY} | _OPENAI_HEADERS if _is_openai(url) else {"Authorization": KEY}
    headers = {}
    for header, variable in variables.items():
        if value := os.environ.get(variable, "").strip():
            if not (value.isascii() and value.isprintable()):
                raise RestyleError(f"{variable} has a character that no key has")
            headers[header] = f"Bearer {value}" if header == "Authorization" else value
    return headers


def _may_pass(reply: Reply) -> bool:
    if reply.fault is Fault.ERROR:
        return not reply.is_out_of_quota and (reply.status in (408, 409, 429) or reply.status >= 500)
    return reply.fault is Fault.BROKEN_OFF


def _backoff(attempt: int, *, is_rate_limited: bool = False) -> float:
    """Rate limits count by the minute, so four waits for one add up to more than that."""
    first, growth, longest = (2.0, 3, 60) if is_rate_limited else (0.5, 2, 8)
    return min(first * growth ** min(attempt, 10), longest) * random.uniform(0.8, 1)


def _retry_after(response: httpx2.Response) -> float:
    """In seconds; 0 if the server does not say."""
    for header, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if math.isfinite(seconds := float(response.headers[header]) * unit):
                return max(seconds, 0.001)
    with suppress(KeyError, ValueError, OverflowError):
        return max(parsedate_to_datetime(response.headers["retry-after"]).timestamp() - time.time(), 0)
    return 0
