"""Who may call: whoever has the token or, when there is none, programs on this machine."""

import ipaddress
import secrets
from contextlib import suppress
from urllib.parse import urlsplit

from fastapi import HTTPException, Request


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


def has_token(request: Request, token: str | None) -> bool:
    if token is None:
        return True
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    return scheme.lower() == "bearer" and secrets.compare_digest(given.strip().encode(), token.encode())
