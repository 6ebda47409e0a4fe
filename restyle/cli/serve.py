from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Option

from restyle.artifacts import layout
from restyle.cli.options import Endpoint, StylePath, Teacher, model_or_style, workspace_device
from restyle.errors import RestyleError

DEFAULT_MODELS = (layout.RELEASES / "live", layout.MODELS / "recast", layout.MODELS / "graft")


def serve(
    model: Annotated[
        Path | None,
        Option(
            help="A model folder, or hf://owner/name. By default the live release, or else a trained one."
        ),
    ] = None,
    style: StylePath = None,
    teacher: Teacher = None,
    endpoint: Endpoint = None,
    edit: Annotated[
        bool, Option("--edit", help="Let the page save corrections into the examples of the style file.")
    ] = False,
    port: Annotated[int, Option(min=0, max=65535, help="The port to listen on; 0 takes a free one.")] = 8000,
    host: Annotated[
        str, Option(help="The address to listen on. Any but loopback needs a token.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None, Option(envvar="RESTYLE_TOKEN", help="Require the header 'Authorization: Bearer TOKEN'.")
    ] = None,
    evidence: Annotated[
        bool, Option("--evidence", help="Give clients the evidence and the steps, which quote training text.")
    ] = False,
) -> None:
    """Serve a model or a style file over HTTP, with a page to try it."""
    from restyle.server.running import run_server
    from restyle.styles.corrections import check_editable

    if not style and edit:
        raise RestyleError("--edit saves corrections into a style file, so it needs --style FILE")
    if not style and (teacher or endpoint):
        raise RestyleError("--teacher and --endpoint go with --style FILE")
    paths = [model_or_style(model, style, teacher, endpoint)] if model or style else _default_models()
    if not (model or style or any(path.exists() for path in paths)):
        places = " or ".join(map(str, paths))
        raise RestyleError(
            f"there is no model at {places}; give --model or --style, or train one with `restyle run`"
        )
    if edit:
        check_editable(paths[0])
    run_server(paths, host, port, token, evidence=evidence, edit=edit, device=workspace_device())


def _default_models() -> list[Path]:
    """A system that asks a teacher, or a recast of another name, is served only as the one to release."""
    from restyle.config.params import load_params

    paths = list(DEFAULT_MODELS)
    with suppress(RestyleError):  # there may be no workspace
        params = load_params()
        if params.method_of(params.release.system) in ("prompted", "cascade", "recast"):
            paths.insert(1, layout.MODELS / params.release.system)
    return paths
