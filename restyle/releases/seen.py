"""Which sentences a model has learnt from, as hashes, so that the gate can leave them out."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from restyle.artifacts.parquet import read_table, write_table
from restyle.errors import RestyleError
from restyle.text.languages import OTHER
from restyle.text.languages.neutral import Language
from restyle.text.sentences import split_sentences

SEEN = pa.schema([("hash", pa.uint64())])

_WORDS = pa.schema([("words", pa.list_(pa.string()))])
_ROWS_AT_A_TIME = 50_000


def record_seen(corpus_tables: Iterable[Path], path: Path) -> None:
    hashes = (
        _hash(sentence)
        for table in corpus_tables
        for batch in read_table(table, _WORDS).to_batches(_ROWS_AT_A_TIME)
        for sentence in batch["words"].to_pylist()
    )
    write_table(path, SEEN, {"hash": np.unique(np.fromiter(hashes, np.uint64))})


def count_seen(record: Path) -> int:
    try:
        return len(read_table(record, SEEN))
    except pa.ArrowException as error:  # its column has become one of another type
        raise RestyleError(f"{record} is damaged: {error}") from error


def unseen(texts: Sequence[str], records: Iterable[Path], language: Language = OTHER) -> list[bool]:
    """For each text, whether it and all its sentences are in none of the records."""
    pieces = [
        {_hash(language.words(text[a:b])) for a, b in [(0, len(text)), *split_sentences(text, language)]}
        for text in texts
    ]
    asked = np.fromiter(set().union(*pieces), np.uint64)
    seen: set[int] = set()
    for record in records:
        seen.update(np.intersect1d(asked, read_table(record, SEEN)["hash"].to_numpy()).tolist())
    return [seen.isdisjoint(hashes) for hashes in pieces]


def _hash(sentence: Sequence[str]) -> int:
    return int.from_bytes(hashlib.blake2b(" ".join(sentence).encode(), digest_size=8).digest())
