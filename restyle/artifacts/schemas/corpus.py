"""What `preprocess` writes."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from restyle.artifacts import layout
from restyle.artifacts.parquet import added, column, read_table

_STRINGS = pa.list_(pa.string())

# `text` is the sentence as it was written; `words` is what the networks read.
SENTENCES = pa.schema([("text", pa.string()), ("words", _STRINGS), ("style", pa.string())])

CASES = pa.schema(
    [
        column("source", pa.string(), "The text to rewrite"),
        column("style", pa.string(), "The source's style"),
        column("target", pa.string(), "The style to rewrite it into"),
        column("references", _STRINGS, "People's rewrites of it, if the data has any"),
    ]
)

# A style's row number is its id in the networks. Nothing is rewritten into one that is `unwanted`.
# All have one `language`, which is null if none was named.
STYLES = pa.schema([("style", pa.string()), added("unwanted", pa.bool_()), added("language", pa.string())])

# The words that the networks know, commonest first. `rows` is as `corpora/word_rows.py` counts them.
VOCABULARY = pa.schema([("word", pa.string()), ("count", pa.int64()), added("rows", pa.int64())])


class Case(NamedTuple):
    source: str
    style: str
    target: str
    references: Sequence[str] = ()


def read_cases(path: Path = layout.TEST_CASES) -> list[Case]:
    return [Case(**row) for row in read_table(path, CASES).to_pylist()]


def read_styles() -> list[str]:
    return read_table(layout.STYLES, STYLES)["style"].to_pylist()


def read_language() -> str | None:
    return read_table(layout.STYLES, STYLES)["language"][0].as_py()


def read_targets() -> list[str]:
    return [row["style"] for row in read_table(layout.STYLES, STYLES).to_pylist() if not row["unwanted"]]
