import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, echo

from restyle.cli.options import (
    Encoding,
    Endpoint,
    Keep,
    MinQuality,
    ModelPath,
    Strength,
    StylePath,
    Teacher,
    model_or_style,
    workspace_device,
)
from restyle.errors import RestyleError
from restyle.runtime.extras import DASK_MODULES, require_training
from restyle.text.words import DEFAULT_STRENGTH

if TYPE_CHECKING:
    from restyle.files.records import Engine, Record
    from restyle.results import Rewrite

_TEACHERS_STEP = 3000  # characters, which take it about a minute; then they are written and counted


def transfer(
    text: Annotated[
        str | None,
        Argument(metavar="TEXT", help="One text. Without it or --input, lines are read from stdin."),
    ] = None,
    *,
    style: StylePath = None,
    model: ModelPath = None,
    to: Annotated[
        str | None, Option(metavar="STYLE", help="The style to rewrite into, if the model has several.")
    ] = None,
    teacher: Teacher = None,
    endpoint: Endpoint = None,
    file: Annotated[
        Path | None,
        Option("--input", help="Lines of text, or a table: CSV, TSV, JSON Lines, Parquet or xlsx."),
    ] = None,
    output: Annotated[Path | None, Option(help="The file to write. Its suffix chooses the format.")] = None,
    column: Annotated[
        str | None, Option("--text", metavar="COLUMN", help="The table's column of text.")
    ] = None,
    encoding: Encoding = None,
    strength: Strength = DEFAULT_STRENGTH,
    keep: Keep = None,
    min_quality: MinQuality = None,
    each_line: Annotated[
        bool, Option("--each-line", help="Rewrite each line alone, even if its sentence seems to go on.")
    ] = False,
    attempts: Annotated[
        bool,
        Option("--attempts", help="In plain text, write a failed text's best attempt, and not its source."),
    ] = False,
    explain: Annotated[bool, Option("--explain", help="Show a diff and the evidence for each edit.")] = False,
    as_json: Annotated[bool, Option("--json", help="Write one JSON object a line.")] = False,
    workers: Annotated[
        int | None, Option(min=1, help="Share the work among this many local processes.")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Share the work among the workers of a Dask scheduler.")
    ] = None,
) -> None:
    """Rewrite a text, lines or a table in another style."""
    from restyle.cli.explain import explanation
    from restyle.files.records import rewrite_records
    from restyle.files.sinks import check_output, holds_status, open_sink
    from restyle.files.sources import open_source
    from restyle.files.watching import file_behind
    from restyle.rewriting.folder import read_manifest
    from restyle.runtime.progress import Tally
    from restyle.styles.file import is_style_file

    if text is not None and file is not None:
        raise RestyleError("give a text or --input, not both")
    file = None if file == Path("-") else file
    from_stdin = text is None and file is None
    typed, streamed = from_stdin and sys.stdin.isatty(), from_stdin and output is None
    check_output(output, file_behind(sys.stdin) if from_stdin else file)
    model = model_or_style(model, style, teacher, endpoint)
    if is_style_file(model) and (workers or scheduler):
        raise RestyleError(
            "--workers and --scheduler go with a trained model: a teacher uses every core itself"
        )
    explain = explain and not (as_json and output is None)  # the JSON holds the explanation
    options = {"to": to, "strength": strength, "keep": keep or [], "min_quality": min_quality}
    statuses: Counter[str] = Counter()
    tally = Tally()

    with ExitStack() as stack:
        source = stack.enter_context(open_source(text, file, column, encoding))
        if workers is None and scheduler is None:
            engine = _in_process(model, options, typed=typed, streamed=streamed)
        else:
            engine = stack.enter_context(_on_dask(model, options, output, workers, scheduler))
        columns = {"checked": True, "cascade": False}
        if not is_style_file(model):
            manifest = read_manifest(model)
            columns = {"checked": manifest.checking is not None, "cascade": manifest.method == "cascade"}
        sink = None
        if output or not explain:
            opened = open_sink(source.table, output, as_json=as_json, attempts=attempts, **columns)
            sink = stack.enter_context(opened)

        def write(pairs: list[tuple["Record", "Rewrite"]]) -> None:
            if sink:
                sink(pairs)
            for _, rewrite in pairs if explain else ():
                echo(explanation(rewrite))
            sys.stdout.flush()
            statuses.update(rewrite.status for record, rewrite in pairs if record.text.strip())
            if (output or (style and text is None and not sys.stdout.isatty())) and not explain:
                tally.show(statuses.total())

        wrapped = source.table.format == "text" and not (each_line or typed)
        rewrite_records(source.records, engine, write, wrapped=wrapped)
    tally.clear()

    # Plain lines have no place for a status, and a copy must not pass for a rewrite.
    if output or not (explain or as_json or statuses.keys() <= {"changed"}):
        echo(", ".join(f"{statuses[name]:,} {name}" for name in ("changed", "already", "failed")), err=True)
    if (
        statuses["failed"]
        and sink
        and not attempts
        and not holds_status(source.table, output, as_json=as_json)
    ):
        echo("What failed is left as it was. --attempts writes the best attempts instead.", err=True)


def _in_process(folder: Path, options: dict[str, Any], *, typed: bool, streamed: bool) -> "Engine":
    from restyle.api import load_in_workspace
    from restyle.limits import BATCH, batches, chunks

    model = load_in_workspace(folder, workspace_device())
    model.transfer_many([], **options)  # checks the options before anything is written

    def engine(texts: Iterable[str], write: Callable[[list["Rewrite"]], None]) -> None:
        if not (streamed or typed):  # a file is one job, which is lost if an allowance runs out midway
            texts = model._admitted(texts)
        if typed:
            parts: Iterable[list[str]] = ([text] for text in texts)
        elif model.method == "prompted":
            parts = chunks(texts, len, lambda: _TEACHERS_STEP, BATCH)
        else:
            parts = batches(texts)
        for batch in parts:
            write(model.transfer_many(batch, **options))

    return engine


@contextmanager
def _on_dask(
    folder: Path, options: dict[str, Any], output: Path | None, workers: int | None, scheduler: str | None
) -> Iterator["Engine"]:
    require_training("--workers" if scheduler is None else "--scheduler", DASK_MODULES)
    if output is None:
        raise RestyleError("--workers and --scheduler need --output, beside which finished shards are kept")

    from restyle.flows.shards import shard_folder, transfer_in_shards

    with shard_folder(output) as shards:
        yield partial(
            transfer_in_shards,
            folder,
            **options,
            folder=shards,
            workers=workers,
            scheduler=scheduler,
            device=workspace_device(),
        )
