"""The page to try the model on, and the OpenAPI description as a page. Both load only our own files."""

from pathlib import Path

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import HTMLResponse, Response
from jinja2 import Environment, FileSystemLoader

_WEB = Path(__file__).with_name("web")
_ASSETS = {"page.js": "text/javascript", "style.css": "text/css"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_templates = Environment(loader=FileSystemLoader(_WEB), autoescape=True)

pages = APIRouter(include_in_schema=False)


@pages.get("/")
def index() -> Response:
    return HTMLResponse((_WEB / "index.html").read_bytes(), headers=_HEADERS)


@pages.get("/docs")
def docs(request: Request) -> Response:
    return HTMLResponse(_templates.get_template("docs.html").render(request.app.openapi()), headers=_HEADERS)


@pages.get("/static/{name}")
def asset(name: str) -> Response:
    if name not in _ASSETS:
        raise HTTPException(404)
    return Response((_WEB / name).read_bytes(), headers=_HEADERS, media_type=_ASSETS[name])
