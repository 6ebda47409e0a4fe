"""Adding someone's outputs to the workspace in the current folder."""

from collections.abc import Sequence
from pathlib import Path

from restyle.artifacts import layout
from restyle.artifacts.disk import sha256, write_text
from restyle.artifacts.schemas.corpus import read_cases, read_styles
from restyle.config.editing import with_values
from restyle.config.params import NAME, Params
from restyle.corpora.outputs import align_outputs, write_outputs
from restyle.errors import RestyleError


def add_outputs(params: Params, name: str, files: Sequence[Path], encoding: str | None = None) -> None:
    """Check the files, keep their outputs beside the sources, and list them under `external`.

    Plain lines mean nothing once the test set changes; with their sources they can still be joined.
    """
    if not NAME.fullmatch(name):
        raise RestyleError(f"--name {name!r}: a name may have only letters, digits, - and _")
    others = [key for key, entry in params.external.items() if (key, entry.kind) != (name, "added")]
    if name.lower() in map(str.lower, ["human", *params.runs, *others]):
        raise RestyleError(f"--name {name}: the comparison already has a row of that name")
    cases, styles = read_cases(), read_styles()
    table = layout.ADDED / f"{name}.parquet"
    write_outputs(table, cases, align_outputs(files, cases, styles, encoding))
    entry = {"kind": "added", "checksum": f"sha256-{sha256(table)[:16]}"}
    write_text(layout.PARAMS, with_values(layout.PARAMS.read_bytes().decode(), {("external", name): entry}))
