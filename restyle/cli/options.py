"""Options that several commands take, and the device that they take from a workspace."""

import os
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from restyle.artifacts import layout
from restyle.errors import RestyleError


class Keeps(StrEnum):
    MEANING = "meaning"
    TOPIC = "topic"


KEEPS_HELP = "What a rewrite must keep: all of the meaning, or only the topic, as a change of sentiment does."


def _codec(name: str | None) -> str | None:
    if name is None:
        return None
    from restyle.files.reading import codec_named

    return codec_named(name)


Encoding = Annotated[
    str | None,
    Option(
        metavar="NAME",
        callback=_codec,
        help="The files' encoding, such as windows-1250. By default it is guessed.",
    ),
]
ModelPath = Annotated[
    Path | None, Option(help="A model folder, such as data/models/graft, or hf://owner/name.")
]
StylePath = Annotated[
    Path | None, Option("--style", metavar="FILE", help="A style file, in place of a trained model.")
]
Teacher = Annotated[
    str | None,
    Option(metavar="MODEL", help="The teacher: a name on the hub, a folder, or the endpoint's name for it."),
]
Endpoint = Annotated[
    str | None,
    Option(
        metavar="URL", help="An OpenAI-compatible server of the teacher, to which your text will be sent."
    ),
]
Strength = Annotated[float, Option(help="From 0 to 1. More reaches the style more often, and keeps less.")]
Keep = Annotated[
    list[str] | None, Option(metavar="WORD", help="A word or phrase to leave as it is. May be repeated.")
]
MinQuality = Annotated[
    float | None, Option(help="From 0 to 1. A rewrite under it is `failed`. The default is the model's.")
]


def model_or_style(model: Path | None, style: Path | None, teacher: str | None, endpoint: str | None) -> Path:
    """What to load. A style's teacher is named for this process, and for any worker that it starts."""
    from restyle.distillation.settings import ENDPOINT, MODEL
    from restyle.rewriting.fetching import locate

    if model and not style:
        if teacher or endpoint:
            raise RestyleError("--teacher and --endpoint go with --style, not with --model")
        return locate(model)
    if model or not style:
        raise RestyleError("give either --model FOLDER or --style FILE")
    check_style_path(style)
    os.environ.update({name: value for name, value in ((MODEL, teacher), (ENDPOINT, endpoint)) if value})
    return style


def check_style_path(style: Path) -> None:
    from restyle.styles.file import is_style_file

    if not is_style_file(style):
        raise RestyleError(f"--style takes a file whose name ends in .yaml, not {style}")


def workspace_device() -> str:
    """The `device` in this folder's settings, or `auto` if it has none that can be read."""
    if layout.PARAMS.is_file():
        from restyle.config.params import load_params

        with suppress(RestyleError, OSError):
            return load_params().device
    return "auto"
