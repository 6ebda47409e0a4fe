"""Users' own data: tables of texts and labels, or one plain-text file a style."""

import re
from collections.abc import Container, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from restyle.artifacts import layout
from restyle.artifacts.disk import sha256
from restyle.corpora.dataset import Dataset, Origin
from restyle.corpora.held_out import without_held_out
from restyle.corpora.paired import beside_pairs, pair_records
from restyle.corpora.records import Record
from restyle.corpora.relabelling import Relabelling
from restyle.corpora.settings import DataConfig, name_in_raw
from restyle.corpora.small_start import small_start
from restyle.corpora.splitting import split_records
from restyle.corpora.style_examples import guide_of
from restyle.errors import RestyleError
from restyle.files.columns import LABEL, TEXT, Column, MissingColumn, plain
from restyle.files.packing import MEGABYTE, open_bytes, unpacked_name
from restyle.files.reading import UTF_8, encoding_of, open_text
from restyle.files.rows import Table, is_table, is_text, open_tables
from restyle.runtime import progress
from restyle.styles.file import files_of_style
from restyle.text.languages.unspaced import spaced_out

_TEXT = replace(TEXT, advice="Choose one with --text, or with data.text in a workspace.")
_LABEL = replace(LABEL, advice="Choose one with --label, or with data.label in a workspace.")
_REFERENCE = Column("reference", (), "Choose one with --reference, or with data.reference in a workspace.")
_TARGET = Column("target", ("targetstyle targetlabel", "target to"), "")
_REFERENCE_NAME = re.compile(r"(ref|reference|rewrite)\d*")


def raw_files(folder: Path = layout.RAW) -> list[Path]:
    """The data files of a workspace: all in the folder, but hidden ones and editors' locks and backups."""
    return sorted(
        path
        for path in folder.rglob("*")
        if (path.is_symlink() or not path.is_dir())
        and not any(
            part.startswith((".", "~$")) or part.endswith("~") for part in path.relative_to(folder).parts
        )
    )


def load_files(
    files: Sequence[Path], config: DataConfig, paired: Container[Path] = (), style: Path | None = None
) -> Dataset:
    """Those of the files that are `paired` hold pairs. `style` is a style file, which is not among them."""
    if not (files or style):
        raise RestyleError(f"{layout.RAW} has no files: put your data there, or set data.benchmark")
    origin, guide = Origin(), guide_of(style, config) if style else None
    for number, path in enumerate([*files, *(files_of_style(style) if style else ())], 1):
        origin.files[f"{path.name} ({number})" if path.name in origin.files else path.name] = sha256(path)
    config = with_encodings(config, files)
    for path in filter(is_text, files):
        if (encoding := config.encoding_for(path)) != UTF_8:
            origin.columns.append(f"{path.name}: read as {encoding}")
    of_pairs = [path for path in files if path in paired]
    relabelling = Relabelling(config.label_as)
    rows = relabelling.applied(row_records([path for path in files if path not in paired], config, origin))
    if config.small_start:
        dataset = small_start(list(rows), of_pairs, config, origin, guide)
    else:
        pairs = pair_records(of_pairs, origin, config, has_rows=len(of_pairs) < len(files))
        dataset = without_held_out(split_records(beside_pairs(rows, pairs), origin, config))
    relabelling.report(origin)
    return dataset


def with_encodings(config: DataConfig, files: Sequence[Path]) -> DataConfig:
    """The settings, with an encoding for each file of text, so that none is guessed twice."""
    chosen = {
        name_in_raw(path): config.encoding_for(path) or encoding_of(path) for path in files if is_text(path)
    }
    return config.model_copy(update={"encoding": chosen})


def row_records(files: Sequence[Path], config: DataConfig, origin: Origin) -> Iterator[Record]:
    lacking: dict[str, MissingColumn] = {}  # some tables may lack a named column, but not all
    for path in files:
        has_text = False
        for record in _records(path, config, origin, lacking):
            has_text |= bool(record.text)
            yield record
        if not has_text:
            origin.warnings.append(f"{path.name} has no text in it")
    for role, error in lacking.items():
        if role not in origin.chosen:
            raise error


def _records(
    path: Path, config: DataConfig, origin: Origin, lacking: dict[str, MissingColumn]
) -> Iterator[Record]:
    reference = _REFERENCE.named(config.reference)
    with ExitStack() as stack:
        if not (tables := _tables_in(path, config, stack)):
            yield from _line_records(path, config.encoding_for(path))
            return
        for column in (_LABEL.named(config.label), reference):
            if column.names:
                lacking.setdefault(column.role, column.missing_from(tables[0].columns, tables[0].name))
        for table in tables:
            yield from _table_records(table, reference, origin)


def _tables_in(path: Path, config: DataConfig, stack: ExitStack) -> list[Table]:
    """None in a file of lines. Spreadsheets also save tables as .txt, so any file may turn out to be one."""
    text, label, encoding = _TEXT.named(config.text), _LABEL.named(config.label), config.encoding_for(path)
    try:
        return stack.enter_context(open_tables(path, [text, label], encoding))
    except MissingColumn:
        if config.small_start and is_table(path):  # which needs no labels
            return stack.enter_context(open_tables(path, [text], encoding))
        if is_table(path) or ((text.names or label.names) and _has_usual_columns(path, encoding)):
            raise
        return []


def _has_usual_columns(path: Path, encoding: str | None) -> bool:
    with suppress(MissingColumn), open_tables(path, [TEXT, LABEL], encoding):
        return True
    return False


def _line_records(path: Path, encoding: str | None) -> Iterator[Record]:
    # `reviews.0` and `reviews.1` differ only in their suffix.
    plain_name = unpacked_name(path)
    style = plain_name.stem if plain_name.suffix[1:].isalpha() else plain_name.name
    with open_text(path, encoding) as file:
        for number, line in enumerate(progress.track(file, f"reading {path.name}", _line_count(path)), 1):
            yield Record(line.strip().lstrip("\ufeff"), style, f"{path}, line {number}")


def _table_records(table: Table, reference: Column, origin: Origin) -> Iterator[Record]:
    label = table.found[1] if len(table.found) > 1 else None
    references = _reference_columns(table, reference)
    target = next((position for position in _TARGET.positions(table.columns) if position != label), None)
    roles = [
        ("text", table.found[0]),
        ("label", label),
        *(("reference", position) for position in references),
    ]
    for role, position in roles:
        origin.choose(role, [] if position is None else [table.columns[position]])
    described = ", ".join(
        f"no {role}" if position is None else f"{role} from {table.columns[position].strip()!r}"
        for role, position in roles
    )
    origin.columns.append(f"{table.path.name}{f' ({table.sheet})' if table.sheet else ''}: {described}")
    header = [table.columns[position].strip() for position in table.found]
    for row in progress.track(
        table.rows, f"reading {table.path.name}", table.size or _line_count(table.path)
    ):
        cells = [table.text(row, position).strip() for position in table.found]
        if [cells[0].lstrip("\ufeff"), *cells[1:]] == header:  # files joined end to end
            cells = [""]
        rewrites = [rewrite for position in references if (rewrite := table.text(row, position).strip())]
        target_label = table.text(row, target) if rewrites and target is not None else ""
        yield Record(cells[0], "".join(cells[1:]), table.place(row), rewrites, target_label)


def _reference_columns(table: Table, reference: Column) -> list[int]:
    if reference.names:
        return reference.positions(table.columns)
    first = table.head(1000)

    def holds_sentences(position: int) -> bool:
        """Many a table's `reference` is an order number."""
        values = [value for row in first if (value := spaced_out(table.text(row, position)).split())]
        return 2 * sum(len(value) > 2 for value in values) >= len(values)

    return [
        position
        for position, column in enumerate(table.columns)
        if _REFERENCE_NAME.fullmatch(plain(column))
        and position not in table.found
        and holds_sentences(position)
    ]


def _line_count(path: Path) -> int:
    with open_bytes(path) as file:
        return sum(block.count(b"\n") for block in iter(lambda: file.read(MEGABYTE), b""))
