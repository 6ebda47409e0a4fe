import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from restyle.cli.options import KEEPS_HELP, Keeps
from restyle.errors import RestyleError


def init(
    directory: Annotated[Path, Argument(metavar="DIR", help="Where to make the workspace.")],
    # An option takes one value, so the files after the first arrive as arguments.
    more_data: Annotated[list[Path] | None, Argument(metavar="", hidden=True)] = None,
    data: Annotated[
        list[Path] | None,
        Option(
            metavar="FILE...", help="Tables (CSV, TSV, JSON Lines, Parquet, xlsx), or a text file a style."
        ),
    ] = None,
    text: Annotated[str | None, Option(metavar="COL", help="The column of texts.")] = None,
    label: Annotated[str | None, Option(metavar="COL", help="The column of styles.")] = None,
    reference: Annotated[str | None, Option(metavar="COL", help="A column of human rewrites.")] = None,
    benchmark: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="sample, yelp, amazon, amazon-cross, gyafc, gyafc-music, formality or paradetox.",
        ),
    ] = None,
    preset: Annotated[
        str | None,
        Option(metavar="P", help="quick, standard or paper. By default standard, but quick for the sample."),
    ] = None,
    to: Annotated[
        list[str] | None,
        Option(metavar="STYLE", help="A style to rewrite into. May be repeated; the default is all."),
    ] = None,
    keeps: Annotated[Keeps | None, Option(case_sensitive=False, help=KEEPS_HELP)] = None,
) -> None:
    """Make a workspace for your own data or for a benchmark."""
    if bool(data) == bool(benchmark) or (more_data and not data):
        raise RestyleError("give either --data FILE... or --benchmark NAME")
    if benchmark and (text or label or reference):
        raise RestyleError("--text, --label and --reference go with --data, not with --benchmark")

    from restyle.corpora.preparing import describe
    from restyle.workspace.creating import create_workspace

    files = [*(data or []), *(more_data or [])]
    summary = create_workspace(
        directory,
        benchmark=benchmark,
        files=files,
        text=text,
        label=label,
        reference=reference,
        preset=preset,
        to=to or (),
        keeps=keeps and keeps.value,
    )
    print(describe(summary))
    if data and not keeps:
        print(
            "The judges will ask a rewrite to keep its topic, as a change of sentiment does. "
            "If it must keep all of its meaning, set evaluation.keeps to meaning in params.yaml."
        )
    print(f"\nNext: cd {shlex.quote(str(directory))} && restyle run")
