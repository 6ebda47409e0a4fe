"""Interpolated modified Kneser-Ney, as `lmplz` estimates it (Heafield et al. 2013, section 3).

pip's KenLM can query a model but not estimate one, so DuckDB does the counting and KenLM reads the ARPA file.
"""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import duckdb
import pyarrow as pa

from restyle.metrics.database import connect

_FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)  # those of `lmplz --discount_fallback`
_WINDOWS = pa.schema([("gram", pa.string()), ("n", pa.int8())])
_ROWS_AT_A_TIME = 100_000

# An n-gram is its words, joined by spaces. Both of these give '' for a single word.
_MACROS = """
CREATE MACRO without_first(gram, n) AS if(n = 1, '', gram[strpos(gram, ' ') + 1 :]);
CREATE MACRO without_last(gram, n) AS if(n = 1, '', gram[: -length(split_part(gram, ' ', -1)) - 2]);
"""


def is_reserved(word: str) -> bool:
    """Whether KenLM would read a word as something else."""
    return word in ("<s>", "</s>", "<unk>") or "\0" in word


def write_arpa(sentences: Iterable[Sequence[str]], order: int, path: Path) -> None:
    """Estimate a model of one sentence or more. Its order is lower when no sentence is long enough."""
    with tempfile.TemporaryDirectory(dir=path.parent) as spill, connect(temp_directory=spill) as db:
        db.execute(_MACROS)
        order = _adjust_counts(db, sentences, order)
        for n in range(1, order + 1):
            _interpolate(db, n)
        with path.open("wb") as file:
            _write(db, order, file)


def discounts(counts_of_counts: Sequence[int]) -> tuple[float, ...]:
    """D(1), D(2) and D(3+), from how many n-grams have the adjusted counts 1 to 4."""
    t = counts_of_counts
    if not all(t[:3]):
        return _FALLBACK_DISCOUNTS
    found = tuple(k - (k + 1) * t[0] * t[k] / ((t[0] + 2 * t[1]) * t[k - 1]) for k in (1, 2, 3))
    return found if all(discount > 0 for discount in found) else _FALLBACK_DISCOUNTS


def _windows(sentences: Iterable[Sequence[str]], order: int) -> Iterator[pa.RecordBatch]:
    """The longest n-gram that ends at each word."""
    remaining = iter(sentences)
    while chunk := list(islice(remaining, _ROWS_AT_A_TIME // 10)):
        padded = [["<s>", *(word for word in words if not is_reserved(word)), "</s>"] for words in chunk]
        grams = [words[max(0, end - order) : end] for words in padded for end in range(2, len(words) + 1)]
        yield pa.record_batch([list(map(" ".join, grams)), list(map(len, grams))], _WINDOWS)


def _adjust_counts(db: duckdb.DuckDBPyConnection, sentences: Iterable[Sequence[str]], order: int) -> int:
    """An n-gram counts the words seen before it, unless it is of the highest order or starts a sentence."""
    db.register("windows", pa.RecordBatchReader.from_batches(_WINDOWS, _windows(sentences, order)))
    db.execute("CREATE TABLE counts AS SELECT gram, n, count(*)::INTEGER AS a FROM windows GROUP BY ALL")
    [(order,)] = db.execute("SELECT max(n) FROM counts").fetchall()
    for n in range(order, 1, -1):
        db.execute(f"""
            INSERT INTO counts
            SELECT without_first(gram, {n}) AS shorter, {n - 1}, count(*)
            FROM counts WHERE n = {n} GROUP BY shorter""")
    db.execute("INSERT INTO counts VALUES ('<unk>', 1, 0)")
    db.execute("CREATE TABLE grams0 AS SELECT '' AS gram, 1 / count(*) AS p FROM counts WHERE n = 1")
    return order


def _interpolate(db: duckdb.DuckDBPyConnection, n: int) -> None:
    """Each context's backoff b, and p(word | context) = discounted count + b p(word | shorter context)."""
    seen = dict(db.execute(f"SELECT a, count(*) FROM counts WHERE n = {n} AND a <= 4 GROUP BY a").fetchall())
    one, two, more = discounts([seen.get(count, 0) for count in range(1, 5)])
    db.execute(f"""
        CREATE OR REPLACE TABLE discounted AS
        SELECT gram, a, without_last(gram, {n}) AS context,
            (CASE a WHEN 0 THEN 0 WHEN 1 THEN {one} WHEN 2 THEN {two} ELSE {more} END)::DOUBLE AS discount
        FROM counts WHERE n = {n};

        CREATE TABLE contexts{n - 1} AS
        SELECT context, sum(a)::BIGINT AS total, sum(discount) / total AS b FROM discounted GROUP BY context;

        CREATE TABLE grams{n} AS
        SELECT discounted.gram, (a - discount) / total + b * shorter.p AS p
        FROM discounted
        JOIN contexts{n - 1} USING (context)
        JOIN grams{n - 1} AS shorter ON shorter.gram = without_first(discounted.gram, {n})""")


def _write(db: duckdb.DuckDBPyConnection, order: int, file: BinaryIO) -> None:
    db.execute("INSERT INTO grams1 VALUES ('<s>', 1)")
    file.write(b"\\data\\\n")
    for n in range(1, order + 1):
        [(count,)] = db.execute(f"SELECT count(*) FROM grams{n}").fetchall()
        file.write(f"ngram {n}={count}\n".encode())
    for n in range(1, order + 1):
        file.write(f"\n\\{n}-grams:\n".encode())
        line, source = "least(log10(p), 0)::FLOAT, gram", f"grams{n}"
        if n < order:
            line, source = f"{line}, log10(b)::FLOAT", f"{source} LEFT JOIN contexts{n} ON context = gram"
        result = db.execute(f"SELECT concat_ws(chr(9), {line}) || chr(10) FROM {source}")
        while lines := result.fetchmany(_ROWS_AT_A_TIME):
            file.write("".join(line for (line,) in lines).encode())
    file.write(b"\n\\end\\\n")
