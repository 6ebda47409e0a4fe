"""Listen, load the model and serve it until told to stop."""

import errno
import logging
import re
import socket
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from restyle.errors import RestyleError
from restyle.server.access import is_loopback

if TYPE_CHECKING:
    from fastapi import FastAPI

MAX_CONNECTIONS = 1000

logger = logging.getLogger(__name__)


def run_server(
    paths: Sequence[Path], host: str, port: int, token: str | None, *, evidence: bool, edit: bool, device: str
) -> None:
    """Serve the model at the first of `paths` that exists. With `edit`, that is a style file to write to."""
    if token is not None and not re.fullmatch(r"[!-~]+", token):
        raise RestyleError("the token must be one or more ASCII letters, digits or signs, without spaces")
    if token is None and not is_loopback(host):
        raise RestyleError(f"other machines can reach {host!r}, so it needs --token or RESTYLE_TOKEN")
    with listen(host, port) as listener:
        # Imported late, so that a taken port is reported before torch has loaded.
        from restyle.server.app import create_app
        from restyle.server.live import LiveModel
        from restyle.styles.file import is_style_file

        logging.basicConfig(format="%(asctime)s %(message)s")
        logging.getLogger("restyle").setLevel(logging.INFO)
        if is_style_file(paths[0]):
            logger.info("loading %s and its teacher, which can take a minute or more", paths[0].name)
        live = LiveModel(paths, device)
        logger.info("serving %s at %s", live.served.name, url_of(listener))
        serve_on(listener, create_app(live, token, evidence=evidence, edit=paths[0] if edit else None))


def serve_on(listener: socket.socket, app: "FastAPI") -> None:
    import uvicorn

    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,  # a query string may hold somebody's text
        server_header=False,
        ws="none",
        limit_concurrency=MAX_CONNECTIONS,
    )
    uvicorn.Server(config).run([listener])


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise RestyleError(f"port {port} is already in use; choose another with --port") from error
        raise RestyleError(f"cannot listen on {host!r}, port {port}: {error.strerror}") from error
    # asyncio sets this only on sockets of its own making. Without it, each reply waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
