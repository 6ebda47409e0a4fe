"""What a chat server's reply amounts to. Providers say the same thing in many ways."""

import json
import re
from typing import Any, NamedTuple

from restyle.distillation.protocol import Fault

# Statuses by which some server turns down one text, and not the whole account or endpoint.
TEXT_STATUSES = (400, 403, 413, 422, 451, 500)

_FILTERED = re.compile(
    r"content.?(filter|policy|exists risk)|invalid_prompt|moderation|(prohibited|inappropriate).content",
    re.IGNORECASE,
)
_TOO_LONG = re.compile(r"context.(length|size|window)|maximum model length|is too long", re.IGNORECASE)
# Any other reason, such as `error` or `abort`, means that the server gave up midway.
_FINISHED = ("", "stop", "eos", "eos_token", "end_turn", "stop_sequence")
_AT_THE_LIMIT = ("length", "model_length", "max_tokens")
_DECLINED = ("content_filter", "refusal", "safety", "sensitive", "recitation")


class Reply(NamedTuple):
    status: int
    fault: Fault | None = None
    text: str = ""  # only of a whole reply
    nll: float | None = None
    has_reasoned: bool = False
    param: str | None = None  # the request's field that an error is about
    is_out_of_quota: bool = False


def read_reply(status: int, content: bytes) -> Reply:
    try:
        body = json.loads(content)
    except (ValueError, RecursionError):
        body = None
    error = body.get("error") if isinstance(body, dict) else None
    details = error if isinstance(error, dict) else {}
    if status == 200 and error:  # a gateway that had sent its status before its provider failed
        status = details["code"] if details.get("code") in range(400, 600) else 500
    if status != 200:
        return _error(status, details, content.decode(errors="replace"))
    try:
        return _completion(body)
    except (AttributeError, LookupError, TypeError):
        return Reply(status, Fault.MALFORMED)


def _error(status: int, details: dict[str, Any], message: str) -> Reply:
    if status in TEXT_STATUSES and _FILTERED.search(message):
        return Reply(status, Fault.REFUSED)
    if status in TEXT_STATUSES and _TOO_LONG.search(message):
        return Reply(status, Fault.TOO_LONG)
    param = details["param"] if isinstance(details.get("param"), str) else None
    return Reply(status, Fault.ERROR, param=param, is_out_of_quota="insufficient_quota" in message)


def _completion(body: Any) -> Reply:
    choice = body["choices"][0]
    reason, message = (choice.get("finish_reason") or "").lower(), choice.get("message") or {}
    if reason.startswith(_DECLINED) or message.get("refusal"):
        return Reply(200, Fault.REFUSED)
    if choice.get("error") or reason not in _FINISHED + _AT_THE_LIMIT:
        return Reply(200, Fault.BROKEN_OFF)
    text, has_thoughts = _text_of(message.get("content") or "")
    counts = (body.get("usage") or {}).get("completion_tokens_details") or {}
    if reason in _AT_THE_LIMIT or not text:
        reasoning = message.get("reasoning") or message.get("reasoning_content")
        has_reasoned = bool(has_thoughts or reasoning or counts.get("reasoning_tokens"))
        return Reply(
            200, Fault.CUT_OFF if reason in _AT_THE_LIMIT else Fault.EMPTY, has_reasoned=has_reasoned
        )
    tokens = (choice.get("logprobs") or {}).get("content")
    nll = round(-sum(token["logprob"] for token in tokens), 2) if tokens else None
    return Reply(200, text=text.encode(errors="replace").decode(), nll=nll)


def _text_of(content: Any) -> tuple[str, bool]:
    """The content without a model's thoughts, and whether it had any."""
    parts = content if isinstance(content, list) else [{"type": "text", "text": content}]
    whole = "".join(part["text"] for part in parts if part["type"] == "text")
    text = whole.rpartition("</think>")[2].partition("<think>")[0]
    return text.strip(), text != whole or any(part["type"] == "thinking" for part in parts)
