"""The page to try the model on, and the OpenAPI description as a page. Both load only our own files."""

import copy
import json
import shlex
from collections.abc import Sequence
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import Response

from restyle.results import MAX_CHARACTERS
from restyle.server.abbreviations import LONGEST_WORD, MOST_WORDS, abbreviations
from restyle.server.access import has_token
from restyle.server.assets import assets, page
from restyle.server.live import LiveModel
from restyle.server.model_calls import asks_teacher
from restyle.server.schemas import MAX_KEPT, MAX_NAME_CHARACTERS

_LIMITS = {"characters": MAX_CHARACTERS, "kept": MAX_KEPT, "keptCharacters": MAX_NAME_CHARACTERS}
_LIMITS |= {"words": MOST_WORDS, "wordCharacters": LONGEST_WORD}  # that it may ask /abbreviations about
# How long the page waits for more typing, and for the answer. A teacher on a CPU takes seconds a sentence.
_PACE = {"pauseMs": 250, "leastSeconds": 30, "charactersASecond": 100}
_TEACHERS_PACE = {"pauseMs": 1000, "leastSeconds": 180, "charactersASecond": 2}


def pages(live: LiveModel, token: str | None, *, can_edit: bool) -> APIRouter:
    router = APIRouter(include_in_schema=False)
    router.include_router(assets)
    router.include_router(abbreviations(live, token))

    @router.get("/")
    def index() -> Response:
        pace = _TEACHERS_PACE if asks_teacher(live.served.model) else _PACE
        return page("index.html", limits=_LIMITS, pace=pace, can_edit=can_edit)

    @router.get("/docs")
    def docs(request: Request) -> Response:
        styles = live.served.model.styles if has_token(request, token) else ()
        base, is_locked = request.base_url, token is not None
        return page(
            "docs.html",
            **request.app.openapi(),
            styles=styles,
            ask_health=_curl_line(f"{base}health", with_token=is_locked),
            ask_transfer=_curl_line(f"{base}transfer", _example(styles or ["STYLE"]), with_token=is_locked),
        )

    return router


def _example(styles: Sequence[str]) -> dict[str, Any]:
    return {"texts": ["The staff were rude."], "to": styles[-1]}


def with_example(description: dict[str, Any], styles: Sequence[str]) -> dict[str, Any]:
    """A copy of the OpenAPI description, since FastAPI keeps it and a release may bring other styles."""
    description = copy.deepcopy(description)
    body = description["paths"]["/transfer"]["post"]["requestBody"]
    body["content"]["application/json"]["schema"]["examples"] = [_example(styles)]
    return description


def _curl_line(url: str, body: dict[str, Any] | None = None, *, with_token: bool) -> str:
    words = ["curl", shlex.quote(url)]
    if with_token:
        words += ["-H", '"Authorization: Bearer $RESTYLE_TOKEN"']
    if body:  # `--json` is shorter, but needs curl 7.82
        words += ["-H", "'Content-Type: application/json'"]
        words += ["-d", shlex.quote(json.dumps(body, ensure_ascii=False))]
    return " ".join(words)
