"""`restyle export`: a model folder to share."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Literal

from typer import Option, echo

from restyle.errors import warn
from restyle.runtime.extras import require_training


def export(
    model: Annotated[Path, Option(help="A model folder, such as data/models/recast or releases/live.")],
    output: Annotated[Path, Option(metavar="DIR", help="A new or empty folder.")],
    form: Annotated[
        Literal["folder", "gguf"],
        Option("--format", help="A model folder, or recast's network alone for llama.cpp and Ollama."),
    ] = "folder",
) -> None:
    """Write a model to share: with a model card, and no training sentence or private word."""
    from restyle.releases.records import refusal_of
    from restyle.sharing.card import CARD
    from restyle.sharing.exporting import check_export, export_model
    from restyle.sharing.gguf.exporting import check_gguf, export_gguf
    from restyle.sharing.origin import origin_of
    from restyle.sharing.word_sources import shareable_words

    model, output = Path(os.path.realpath(model.expanduser())), output.expanduser()
    manifest = check_export(model, output)
    if form == "gguf":
        check_gguf(model, manifest)
    origin, refusal = origin_of(model, _stale_stages), refusal_of(model)
    if form == "gguf":
        export_gguf(model, manifest, output, origin, was_refused=bool(refusal))
    else:
        is_shareable = shareable_words(model, manifest)
        export_model(model, manifest, output, origin, is_shareable, was_refused=bool(refusal))
    if refusal:
        warn(f"the gate refused this model, and its card says so: {refusal}")
    if not (origin and origin.scores):
        lacks = "scores" if origin else "data, scores and pretrained models"
        warn(
            f"the card lacks the model's {lacks}. Those are known for a release, and for a model "
            "in a workspace that `restyle run` has brought up to date."
        )
    if origin and not origin.summary:
        warn(
            "the card lacks the size of the data. That is known only while the release is in its "
            "workspace, and the corpus there is the one that it learnt from."
        )
    folder = output if output.name else output.resolve()  # `.` would read as a full stop
    echo(f"Wrote {folder}. Read {output / CARD}, and add your licence, before you share it.")


def _stale_stages(system: str) -> Collection[str]:
    require_training("reading the pipeline's state")  # without it, the card only lacks what it would tell
    from restyle.flows.plan import make_plan

    return make_plan([system]).stale
