"""The files in web/. A page loads only these, and no other site may frame it."""

from pathlib import Path
from typing import Any

from fastapi import APIRouter, HTTPException
from fastapi.responses import HTMLResponse, Response
from jinja2 import Environment, FileSystemLoader

_WEB = Path(__file__).with_name("web")
_TYPES = {".js": "text/javascript", ".css": "text/css"}
_ASSETS = {path.name: path for path in _WEB.iterdir() if path.suffix in _TYPES}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_templates = Environment(loader=FileSystemLoader(_WEB), autoescape=True)

assets = APIRouter(include_in_schema=False)


@assets.get("/static/{name}")
def asset(name: str) -> Response:
    if (path := _ASSETS.get(name)) is None:
        raise HTTPException(404)
    return Response(path.read_bytes(), headers=_HEADERS, media_type=_TYPES[path.suffix])


def page(template: str, **values: Any) -> Response:
    return HTMLResponse(_templates.get_template(template).render(values), headers=_HEADERS)
