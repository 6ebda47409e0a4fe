"""The page to try the model on, and the OpenAPI description as a page. Both load only our own files."""

import copy
import json
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import HTMLResponse, Response
from jinja2 import Environment, FileSystemLoader

from restyle.results import MAX_CHARACTERS
from restyle.server.access import has_token
from restyle.server.live import LiveModel
from restyle.server.model_calls import asks_teacher
from restyle.server.schemas import MAX_KEPT, MAX_NAME_CHARACTERS

_WEB = Path(__file__).with_name("web")
_TYPES = {".js": "text/javascript", ".css": "text/css"}
_ASSETS = {path.name: path for path in _WEB.iterdir() if path.suffix in _TYPES}
_LIMITS = {"characters": MAX_CHARACTERS, "kept": MAX_KEPT, "keptCharacters": MAX_NAME_CHARACTERS}
# How long the page waits for more typing, and for the answer. A teacher on a CPU takes seconds a sentence.
_PACE = {"pauseMs": 250, "leastSeconds": 30, "charactersASecond": 100}
_TEACHERS_PACE = {"pauseMs": 1000, "leastSeconds": 180, "charactersASecond": 2}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_templates = Environment(loader=FileSystemLoader(_WEB), autoescape=True)


def pages(live: LiveModel, token: str | None, *, can_edit: bool) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    @router.get("/")
    def index() -> Response:
        pace = _TEACHERS_PACE if asks_teacher(live.served.model) else _PACE
        return _page("index.html", limits=_LIMITS, pace=pace, can_edit=can_edit)

    @router.get("/docs")
    def docs(request: Request) -> Response:
        styles = live.served.model.styles if has_token(request, token) else ()
        base, is_locked = request.base_url, token is not None
        return _page(
            "docs.html",
            **request.app.openapi(),
            styles=styles,
            ask_health=_curl_line(f"{base}health", with_token=is_locked),
            ask_transfer=_curl_line(f"{base}transfer", _example(styles or ["STYLE"]), with_token=is_locked),
        )

    @router.get("/static/{name}")
    def asset(name: str) -> Response:
        if (path := _ASSETS.get(name)) is None:
            raise HTTPException(404)
        return Response(path.read_bytes(), headers=_HEADERS, media_type=_TYPES[path.suffix])

    return router


def _page(template: str, **values: Any) -> Response:
    return HTMLResponse(_templates.get_template(template).render(values), headers=_HEADERS)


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
