import getpass
import sys
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from restyle.artifacts import layout
from restyle.cli.commands import PipelineCommand
from restyle.errors import RestyleError, warn

if TYPE_CHECKING:
    from restyle.config.params import Params
    from restyle.metrics.reading import Standard

app = Typer(
    help="Have people, or a model of yours, rate rewrites.", no_args_is_help=True, rich_markup_mode=None
)


class Rows(StrEnum):
    TEST = "test"
    DEV = "dev"
    TRAIN = "train"


Systems = Annotated[
    list[str] | None, Argument(metavar="SYSTEM", help="Whose rewrites. By default, release.system's.")
]


@app.command(cls=PipelineCommand)
def review(
    systems: Systems = None,
    *,
    sentences: Annotated[int, Option(min=1, help="How many texts, with those that you have done.")] = 50,
    rows: Annotated[
        list[Rows] | None, Option(help="Where to draw them. May be repeated. By default, test and train.")
    ] = None,
    file: Annotated[
        Path | None, Option("--input", help="Your own texts in place of --rows: lines, or a table.")
    ] = None,
    column: Annotated[
        str | None, Option("--text", metavar="COLUMN", help="The table's column of text.")
    ] = None,
    style: Annotated[str | None, Option("--from", metavar="STYLE", help="The style of --input.")] = None,
    to: Annotated[str | None, Option(metavar="STYLE", help="The style to rewrite --input into.")] = None,
    scales: Annotated[
        bool, Option("--scales", help="Also rate style, content, fluency and consistency, on test rows.")
    ] = False,
    rater: Annotated[str | None, Option(metavar="NAME", help="Who reviews. By default, your login.")] = None,
    port: Annotated[int, Option(min=0, max=65535, help="The port to listen on; 0 takes a free one.")] = 8001,
) -> None:
    """Accept, reject or correct rewrites on a page."""
    from restyle.flows.pipeline import locked_workspace
    from restyle.metrics.reading import items_of, rows_in, rows_of, usual_rows
    from restyle.metrics.review import Review
    from restyle.metrics.verdicts import Split, store_verdicts
    from restyle.server.review import create_review_app
    from restyle.server.running import listen, serve_on, url_of
    from restyle.text.languages import language_named

    if file and rows:
        raise RestyleError("give --rows or --input, not both")
    if not file and (column or style or to):
        raise RestyleError("--text, --from and --to go with --input")
    if scales and (file or set(rows or ()) - {Rows.TEST}):
        raise RestyleError("the report's ratings are of test rows, so --scales takes no others")
    rater = _name(_login() if rater is None else rater, "--rater").casefold()  # as on a sheet
    with listen("127.0.0.1", port) as listener:
        with locked_workspace() as params:
            chosen = _known(systems or [params.release.system], params)
            if file:
                drawn = rows_in(file, column, sentences, style, to)
            elif rows or scales or not set(chosen).isdisjoint(params.external):
                splits: list[Split] = [split.value for split in rows or [Rows.TEST]]
                drawn = rows_of(splits, sentences, params.seed, small_start=params.is_small_start)
            else:
                drawn = usual_rows(sentences, params.seed, small_start=params.is_small_start)
            items = items_of(chosen, drawn, params.device, attempts=not scales)
            store_verdicts()  # the file adds a stage to the pipeline, so it must not appear during a run
        sitting = Review(items, rater, _standard(params), scales=scales)
        left = len(items) - len(sitting.done())
        print(f"{left:,} of {len(items):,} rewrites are left for {rater} to review at {url_of(listener)}")
        print("Each verdict is saved at once. Stop with Ctrl-C.", flush=True)
        serve_on(listener, create_review_app(sitting, language_named(params.data.language_code)))


@app.command(cls=PipelineCommand)
def judge(
    systems: Systems = None,
    *,
    endpoint: Annotated[
        str, Option(metavar="URL", help="An OpenAI-compatible server, to which your text will be sent.")
    ],
    model: Annotated[str, Option(metavar="NAME", help="The endpoint's name for the model.")],
    sentences: Annotated[int, Option(min=1, help="How many texts, with those that it has done.")] = 100,
    rows: Annotated[
        list[Rows] | None, Option(help="Where to draw them. May be repeated. By default, test.")
    ] = None,
) -> None:
    """Have a served model give verdicts, which are called model-labelled."""
    from restyle.flows.pipeline import locked_workspace
    from restyle.metrics.reading import items_of, rows_of
    from restyle.metrics.served_judge import ServedJudge

    with locked_workspace() as params:
        requests = params.teacher.requests
        if params.teacher.endpoint not in (None, endpoint):  # its options may say where a gateway sends text
            requests = requests.model_copy(update={"options": {}})
        served = ServedJudge(_name(model, "--model"), endpoint, requests)
        if params.has_teacher and model == params.teacher.model:
            warn(f"{model} is also the teacher, and may favour rewrites like its own")
        chosen, splits = _known(systems or [params.release.system], params), rows or [Rows.TEST]
        drawn = rows_of([s.value for s in splits], sentences, params.seed, small_start=params.is_small_start)
        if not (items := served.unread(items_of(chosen, drawn, params.device, attempts=True))):
            print(f"{model} has judged all of these already. For more, raise --sentences.")
            return
        print(f"Sending {len(items):,} rewrites and their sources to {endpoint}.", file=sys.stderr)
        counts = served.read(items, _standard(params))
    if not counts:
        raise RestyleError(
            f"none of the replies of {model} was a verdict: try a model that follows instructions"
        )
    if unclear := len(items) - counts.total():
        warn(f"{unclear:,} replies were no verdict. The same command asks about those rewrites again.")
    named = ", ".join(f"{count:,} {name}" for name, count in counts.most_common())
    print(f"Stored {counts.total():,} model-labelled verdicts: {named}. To see them: restyle report")


@app.command(cls=PipelineCommand)
def export(
    systems: Annotated[
        list[str] | None,
        Argument(metavar="SYSTEM", help="Whose rewrites. By default, the trained systems'."),
    ] = None,
    sentences: Annotated[int, Option(min=1, help="How many test sentences to draw.")] = 100,
    raters: Annotated[int, Option(min=1, max=100, help="How many sheets to write.")] = 3,
    output: Annotated[Path, Option(help="The folder for the sheets.")] = Path("ratings/sheets"),
) -> None:
    """Write blinded, shuffled rating sheets."""
    from restyle.flows.pipeline import locked_workspace
    from restyle.metrics.ratings import export_sheets

    with locked_workspace() as params:
        chosen = _known(systems or list(params.systems), params)
        for path in export_sheets(chosen, sentences, raters, params.seed, output):
            print(path)


@app.command("import", cls=PipelineCommand)
def import_(
    files: Annotated[list[Path], Argument(metavar="FILE", help="Filled-in sheets, as xlsx, CSV or TSV.")],
    replace: Annotated[bool, Option("--replace", help="Overwrite what the same raters said before.")] = False,
) -> None:
    """Read filled-in sheets, and show the results in the report."""
    from restyle.flows.pipeline import locked_workspace
    from restyle.flows.results import rebuild_report
    from restyle.metrics.ratings import import_sheets
    from restyle.tasks.report.summary import PAGE

    with locked_workspace() as params:
        print(f"Read {import_sheets(files, replace=replace)} rated rows.")
        rebuild_report(params)
    print(f"Report: {PAGE.resolve()}")


def _known(systems: Sequence[str], params: "Params") -> list[str]:
    known = [*params.systems, *params.variants, *params.external]
    if not systems or not set(systems) <= set(known):
        raise RestyleError(f"name systems among {', '.join(known)}; got {', '.join(systems) or 'none'}")
    return list(dict.fromkeys(systems))


def _standard(params: "Params") -> "Standard":
    from restyle.metrics.reading import Standard
    from restyle.rewriting.folder import read_guide

    guide = read_guide(layout.CORPUS) if params.data.style_file else None
    return Standard.of(guide, params.teacher.describe, params.keeps)


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        raise RestyleError("say who reviews, with --rater NAME") from None


def _name(given: str, option: str) -> str:
    if not given.strip() or not given.isprintable():
        raise RestyleError(f"{option} needs a name, not {given!r}")
    return given.strip()
