"""`restyle export`: a model folder to share."""

from pathlib import Path
from typing import Annotated

from typer import Option, echo


def export(
    model: Annotated[Path, Option(help="A model folder, such as data/models/recast or releases/live.")],
    output: Annotated[Path, Option(metavar="DIR", help="A new or empty folder.")],
) -> None:
    """Write a model to share: with a model card, and no training sentence."""
    from restyle.flows.plan import make_plan
    from restyle.sharing.card import CARD
    from restyle.sharing.exporting import check_export, export_model
    from restyle.sharing.origin import origin_of

    model, output = model.expanduser().resolve(), output.expanduser()
    manifest = check_export(model, output)
    origin = origin_of(model, lambda system: make_plan([system]).stale)
    export_model(model, manifest, output, origin)
    if not (origin and origin.scores):
        lacks = "scores" if origin else "data, scores and pretrained models"
        echo(
            f"warning: the card lacks the model's {lacks}. Those are known for a release, and for a model "
            "in a workspace that `restyle run` has brought up to date.",
            err=True,
        )
    if origin and not origin.summary:
        echo(
            "warning: the card lacks the size of the data. That is known only while the release is in its "
            "workspace, and the corpus there is the one that it learnt from.",
            err=True,
        )
    echo(f"Wrote {output}. Read {output / CARD}, and add your licence, before you share it.")
