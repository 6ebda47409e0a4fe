"""Setting an example in the text of a style's table. Every other character stays as it is."""

import io
import re

from restyle.errors import RestyleError
from restyle.files.cells import as_json
from restyle.files.columns import plain
from restyle.files.delimited import Dialect
from restyle.files.rows import Row, Table
from restyle.files.spreadsheets import csv_cell
from restyle.styles.guide import Example
from restyle.styles.table import sides_of

_QUOTED_CELL = r'"(?>(?:[^"]|"")*)"'
_NEEDS_QUOTES = re.compile(r'[,;|"\t\r\n]')  # a spreadsheet may split at another separator than the file's
_NEEDS_QUOTES_IN_TSV = re.compile(r'\A"|[\t\r\n]')  # scripts that read a TSV often know no quotes


def with_row(source: str, table: Table, example: Example) -> str:
    """`source` is the text of `table`, which is CSV or JSON Lines."""
    lines = list(io.StringIO(source, newline=""))
    old = next((row for row in reversed(list(table.rows)) if sides_of(table, row)[0] == example.before), None)
    if old is not None:
        head, rest = "".join(lines[: old.number - 1]), "".join(lines[old.number - 1 :])
        if table.dialect:
            return head + _with_cell(rest, table.dialect, table.found[1], example.after)
        return head + _with_key(rest, old, table.columns[table.found[1]], example.after)
    texts, header = dict(zip(table.found, example, strict=True)), lines[len(table.titles)]
    if dialect := table.dialect:
        always = header.startswith('"') and header.rstrip().endswith('"')
        cells = (_cell(texts.get(place, ""), dialect, quoted=always) for place in range(len(table.columns)))
        row = (dialect.delimiter + " " * dialect.spaced).join(cells)
    else:
        row = as_json({table.columns[place]: texts[place] for place in sorted(texts)})
    newline = header[len(header.rstrip("\r\n")) :] or "\n"
    return source + row + newline if source.endswith(("\r", "\n")) else source + newline + row


def _with_cell(rest: str, dialect: Dialect, position: int, text: str) -> str:
    """`rest` begins with the row."""
    sign, lead = re.escape(dialect.delimiter), " *+" * dialect.spaced
    cell = f"(?>{_QUOTED_CELL}|" * dialect.quoted + rf"[^{sign}\r\n]*+" + ")" * dialect.quoted
    if not (found := re.match(f"(?:{lead}{cell}{sign}){{{position}}}{lead}({cell})", rest)):
        raise RestyleError("the example's row has line ends of two kinds: correct it in the table itself")
    new = _cell(text, dialect, quoted=found[1].startswith('"'))
    return rest[: found.start(1)] + new + rest[found.end(1) :]


def _with_key(rest: str, row: Row, column: str, text: str) -> str:
    key = next(key for key in row.cells if plain(key) == plain(column))
    return re.sub(r"[^\r\n]*", lambda _: as_json(row.cells | {key: text}), rest, count=1)


def _cell(text: str, dialect: Dialect, *, quoted: bool) -> str:
    text = csv_cell(text, prose=True)
    special = _NEEDS_QUOTES_IN_TSV if dialect.delimiter == "\t" else _NEEDS_QUOTES
    if dialect.quoted and (quoted or special.search(text) or dialect.delimiter in text):
        return '"' + text.replace('"', '""') + '"'
    return text
