"""The files of a stored splice."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from restyle.artifacts.parquet import read_table
from restyle.models.splice.style_classifier import StyleClassifier
from restyle.nn.lexicon import Lexicon
from restyle.nn.lexicon_files import read_lexicon
from restyle.text.words import Words

_CLAUSES = pa.schema(
    [("words", pa.list_(pa.string())), ("style", pa.int64()), ("uses", pa.int64()), ("text", pa.string())]
)
_NGRAMS = pa.schema([("letters", pa.list_(pa.string())), ("weights", pa.list_(pa.float32()))])


class Clause(NamedTuple):
    words: Words
    style: int  # its sentences' label
    uses: int
    text: str  # of a sentence that has it


class Trained(NamedTuple):
    style_classifier: StyleClassifier
    lexicon: Lexicon  # whose vectors are of topics
    clauses: list[Clause]


def read_trained(folder: Path) -> Trained:
    lexicon, ngrams = read_lexicon(folder), read_table(folder / "runs.parquet", _NGRAMS).to_pydict()
    weights = np.array(ngrams["weights"], np.float32).reshape(-1, lexicon.weights.shape[1])
    rows = read_table(folder / "clauses.parquet", _CLAUSES).to_pylist()
    clauses = [Clause(**row | {"words": tuple(row["words"])}) for row in rows]
    return Trained(StyleClassifier(list(map(tuple, ngrams["letters"])), weights), lexicon, clauses)
