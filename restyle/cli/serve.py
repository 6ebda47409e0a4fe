from pathlib import Path
from typing import Annotated

from typer import Option

from restyle.errors import RestyleError
from restyle.workspace import layout

DEFAULT_MODELS = (
    layout.RELEASES / "live",
    *(layout.MODELS / name for name in ("recast", "prompted", "graft")),
)


def serve(
    model: Annotated[
        Path | None,
        Option(
            help="A model folder. By default releases/live, or else recast, prompted or graft in data/models."
        ),
    ] = None,
    port: Annotated[int, Option(min=0, max=65535, help="The port to listen on; 0 takes a free one.")] = 8000,
    host: Annotated[
        str, Option(help="The address to listen on. Any but loopback needs a token.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None, Option(envvar="RESTYLE_TOKEN", help="Require the header 'Authorization: Bearer TOKEN'.")
    ] = None,
) -> None:
    """Serve a model over HTTP, with a page to try it."""
    from restyle.server.running import run_server

    if model is None and not any(path.exists() for path in DEFAULT_MODELS):
        places = " or ".join(map(str, DEFAULT_MODELS))
        raise RestyleError(f"there is no model at {places}; give --model, or train one with `restyle run`")
    run_server(DEFAULT_MODELS if model is None else [model], host, port, token)
