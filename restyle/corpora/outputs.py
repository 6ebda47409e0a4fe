"""Outputs made elsewhere, put in the order of the test cases."""

import re
import sys
import unicodedata
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from restyle.artifacts.parquet import write_table
from restyle.artifacts.schemas.corpus import Case
from restyle.artifacts.schemas.outputs import OUTPUTS
from restyle.errors import RestyleError
from restyle.files.columns import Column, MissingColumn
from restyle.files.packing import suffix_of, unpacked_name
from restyle.files.reading import encoding_of, open_text
from restyle.files.rows import Table, is_table, is_text, open_table

_OUTPUT = Column(
    "output",
    ("output", "outputs rewrite rewritten prediction hypothesis generated transferred result"),
    "Name the column of rewrites `output`.",
)
_SOURCE = Column("source", ("source", "sources src input original", "text sentence"), "")
_TARGET = Column("target", ("target targetstyle to",), "")
_MOST_MISSING = 0.01  # of the cases; some published files lack a row


class Output(NamedTuple):
    text: str
    source: str | None = None
    target: str | None = None


def write_outputs(
    path: Path, cases: Sequence[Case], outputs: Sequence[str], attempts: Sequence[str | None] = ()
) -> None:
    rows = [
        {"source": case.source, "target": case.target, "output": output, "attempt": attempt}
        for case, output, attempt in zip(cases, outputs, attempts or [None] * len(cases), strict=True)
    ]
    write_table(path, OUTPUTS, rows)


def align_outputs(
    files: Sequence[Path], cases: Sequence[Case], styles: Sequence[str], encoding: str | None = None
) -> list[str]:
    """One output a case: joined on the source if the files give it, and otherwise line by line."""
    sources = {_key(case.source) for case in cases}
    read = [_read(path, encoding, sources, styles) for path in files]
    if all(outputs and outputs[0].source is not None for outputs in read):
        return joined((output for outputs in read for output in outputs), cases, ", ".join(map(str, files)))
    aligned = [""] * len(cases)
    for path, outputs, style in zip(files, read, _source_styles(files, cases, styles), strict=True):
        rows = [row for row, case in enumerate(cases) if style in (None, case.style)]
        while len(outputs) > len(rows) and not outputs[-1].text:  # blank lines at the end
            outputs.pop()
        if len(outputs) != len(rows):
            kind = "" if style is None else f" whose source is {style}"
            raise RestyleError(f"{path} has {len(outputs)} lines, but there are {len(rows)} test cases{kind}")
        for row, output in zip(rows, outputs, strict=True):
            aligned[row] = output.text
    return aligned


def _key(text: str) -> str:
    """Equal however a system cased and tokenised its copy of the source."""
    return "".join(unicodedata.normalize("NFC", text).casefold().split())


def _lines(text: str) -> list[str]:
    """A carriage return ends lines only in a file with no line feeds. Elsewhere a system wrote it."""
    lines = (
        text.split("\n") if "\n" in text.rstrip() or "\r" not in text.rstrip() else re.split(r"\r\n?", text)
    )
    return [line.strip().replace("\r", " ") for line in (lines if lines[-1] else lines[:-1])]


def _read(path: Path, encoding: str | None, sources: set[str], styles: Sequence[str]) -> list[Output]:
    if encoding is None and is_text(path):
        encoding = encoding_of(path)
    try:
        with open_table(path, [_OUTPUT], encoding) as table:
            if is_table(path) or _SOURCE.positions(table.columns):
                return _table_outputs(table, styles)
    except MissingColumn:
        if is_table(path) and suffix_of(path) != ".tsv":
            raise
    with open_text(path, encoding) as file:
        lines = _lines(file.read())
    rows = [line.split("\t") for line in lines if line]
    if 2 * sum(len(cells) > 1 and _key(cells[0]) in sources for cells in rows) <= len(rows):
        if 2 * sum(len(cells) > 1 for cells in rows) > len(rows):
            raise RestyleError(
                f"{path} has columns, but no header with `output`, nor test sentences in the first"
            )
        return [Output(line) for line in lines]
    # As papers publish them, with no header: the source, perhaps a reference, the output, perhaps a label.
    labels = {*styles, *map(str, range(len(styles)))}
    last = -2 if all(len(cells) > 2 and cells[-1] in labels for cells in rows) else -1
    width = max(map(len, rows))
    return [Output(cells[last].strip() if len(cells) == width else "", cells[0]) for cells in rows]


def _table_outputs(table: Table, styles: Sequence[str]) -> list[Output]:
    source, target = (next(iter(column.positions(table.columns)), None) for column in (_SOURCE, _TARGET))
    named = {style.casefold(): style for style in styles}
    outputs = [
        Output(
            table.text(row, table.found[0]).strip(),
            None if source is None else table.text(row, source),
            None if target is None else named.get(table.text(row, target).strip().casefold()),
        )
        for row in table.rows
    ]
    return [output for output in outputs if output.source != ""]


def joined(outputs: Iterable[Output], cases: Sequence[Case], name: str) -> list[str]:
    waiting: dict[tuple[str, str | None], deque[str]] = defaultdict(deque)  # a source may occur twice
    for output in outputs:
        waiting[_key(output.source or ""), output.target].append(output.text)
    aligned, missing = [], []
    for case in cases:
        if texts := waiting[_key(case.source), case.target] or waiting[_key(case.source), None]:
            aligned.append(texts.popleft())
        else:
            aligned.append("")
            missing.append(case.source)
    if missing:
        found = f"{name}: outputs for {len(cases) - len(missing)} of the {len(cases)} test cases"
        if len(missing) > _MOST_MISSING * len(cases):
            raise RestyleError(f"{found}; the first without one is {missing[0]!r}")
        print(f"warning: {found}; the rest count as empty", file=sys.stderr)
    return aligned


def _source_styles(
    files: Sequence[Path], cases: Sequence[Case], styles: Sequence[str]
) -> Sequence[str | None]:
    """The source style of each file, by its name or else its place. A single file holds every style."""
    present = [style for style in styles if any(case.style == style for case in cases)]
    if len(files) == 1:
        return [None]
    if len(files) != len(present):
        raise RestyleError(
            f"got {len(files)} files: give one for all the cases, or one for each of {', '.join(present)}"
        )
    named = [_style_named_in(unpacked_name(path), styles) for path in files]
    return named if set(named) == set(present) else present


def _style_named_in(path: Path, styles: Sequence[str]) -> str | None:
    """The source style in a name such as `negative.txt`, `neg2pos`, `negative_to_positive` or `out.0`."""
    name = path.name.casefold()
    if found := [style for style in styles if style.casefold() in (path.stem.casefold(), *name.split("."))]:
        return found[0]
    for word in re.findall(r"[^\W\d_]{3,}", re.sub(r"(?<![a-z])to[_ -].*", "", name)):
        if len(found := [style for style in styles if style.casefold().startswith(word)]) == 1:
            return found[0]
    return next((style for number, style in enumerate(styles) if str(number) in name.split(".")), None)
