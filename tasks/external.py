"""Outputs that none of our systems made: a baseline's, a published system's, or a user's."""

from collections.abc import Sequence

from restyle.artifacts import layout
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.corpus import SENTENCES, Case, read_cases, read_language, read_styles
from restyle.artifacts.schemas.outputs import OUTPUTS
from restyle.config.params import Params
from restyle.corpora.benchmarks import published_files
from restyle.corpora.deletion import delete_marked_words
from restyle.corpora.downloads import fetch
from restyle.corpora.outputs import Output, align_outputs, joined, write_outputs
from restyle.corpora.parallel import ru_detox_outputs, shakespeare_outputs
from restyle.errors import RestyleError
from restyle.text.languages import language_named


def run(params: Params, name: str) -> None:
    cases, styles, path = read_cases(), read_styles(), layout.OUTPUTS / f"{name}.parquet"
    match params.external[name].kind:
        case "copy":
            outputs = [case.source for case in cases]
        case "deletion":
            outputs = delete_marked_words(
                read_table(layout.TRAIN, SENTENCES), cases, language_named(read_language())
            )
        case "published":
            published = published_files(params.data.benchmark)
            if name not in published:
                known = ", ".join(published) or "none"
                raise RestyleError(
                    f"{layout.PARAMS}: external.{name}: this data's published systems are {known}"
                )
            if params.data.benchmark == "ru-detox":
                write_outputs(path, cases, ru_detox_outputs(name))
                return
            if not published[name]:
                sources, targets, texts = shakespeare_outputs(name)
                write_outputs(path, cases, joined(map(Output, texts, sources, targets), cases, name))
                return
            # A file's suffix is its source style, which has no cases if `data.to` leaves out its target.
            absent = tuple(f".{n}" for n, style in enumerate(styles) if all(c.style != style for c in cases))
            files = [fetch(file) for file in published[name] if not file.endswith(absent)]
            outputs = align_outputs(files, cases, styles)
        case "added":
            write_outputs(path, cases, *_added(name, cases, styles))
            return
    write_outputs(path, cases, outputs)


def _added(name: str, cases: Sequence[Case], styles: Sequence[str]) -> tuple[list[str], list[str | None]]:
    """The outputs that `restyle evaluate` kept, and the attempts if it had the model."""
    table = layout.ADDED / f"{name}.parquet"
    advice = f"run `restyle evaluate --name {name}` again, or remove external.{name} from {layout.PARAMS}."
    if not table.exists():
        raise RestyleError(f"{table} is missing: fetch it with `dvc pull`, {advice}")
    try:
        outputs = align_outputs([table], cases, styles)
    except RestyleError as error:
        raise RestyleError(f"{error}. The test set has changed: {advice}") from error
    rows = read_table(table, OUTPUTS).to_pylist()
    attempts = {(row["source"], row["target"]): row["attempt"] for row in rows}
    return outputs, [attempts.get((case.source, case.target)) for case in cases]
