"""Who may call: whoever has the token or, when there is none, programs on this machine."""

import ipaddress
import secrets
from contextlib import suppress
from urllib.parse import urlsplit

from fastapi import Depends, HTTPException, Request, params
from fastapi.security import HTTPBearer


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host.lower() == "localhost"


async def require_local_name(request: Request) -> None:
    """Refuse a web page that has pointed its own domain at 127.0.0.1 to reach a server without a token."""
    with suppress(ValueError):
        if is_loopback(urlsplit(f"//{request.headers.get('host', '')}").hostname or ""):
            return
    raise HTTPException(400, "the Host header must be localhost or a loopback address, unless a token is set")


async def require_same_origin(request: Request) -> None:
    """Refuse another site's page. A program sends neither header, and a proxy may change the `Host`."""
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    if site is not None:
        is_ours = site == "same-origin"
    else:  # over plain HTTP from another machine, a browser sends only this one
        is_ours = origin is None or origin.partition("://")[2] == request.headers.get("host")
    if not is_ours:
        raise HTTPException(403, "only this server's own page may send this from a browser")


def require_token(request: Request, token: str | None) -> None:
    if not has_token(request, token):
        raise HTTPException(
            401, "send the header Authorization: Bearer TOKEN", {"WWW-Authenticate": "Bearer"}
        )


def token_in_openapi(token: str | None) -> list[params.Depends]:
    return [] if token is None else [Depends(HTTPBearer(auto_error=False))]


def has_token(request: Request, token: str | None) -> bool:
    if token is None:
        return True
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    return scheme.lower() == "bearer" and secrets.compare_digest(given.strip().encode(), token.encode())
