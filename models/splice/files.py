"""What splice's training leaves for rewriting, which thus imports no SciPy."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from restyle.artifacts.parquet import read_table, write_table
from restyle.models.splice.style_classifier import StyleClassifier
from restyle.nn.lexicon import Lexicon
from restyle.nn.lexicon_files import read_lexicon, write_lexicon
from restyle.text.words import Words


class Clause(NamedTuple):
    words: Words
    style: int  # its sentences' label
    uses: int
    text: str  # of a sentence that has it


class Trained(NamedTuple):
    style_classifier: StyleClassifier
    lexicon: Lexicon  # whose vectors are of topics
    clauses: list[Clause]


_CLAUSES = pa.schema(
    [("words", pa.list_(pa.string())), ("style", pa.int64()), ("uses", pa.int64()), ("text", pa.string())]
)
_RUNS = pa.schema([("letters", pa.list_(pa.string())), ("weights", pa.list_(pa.float32()))])


def write_trained(folder: Path, trained: Trained) -> None:
    write_lexicon(folder, trained.lexicon)
    write_table(folder / "clauses.parquet", _CLAUSES, [clause._asdict() for clause in trained.clauses])
    runs = {"letters": trained.style_classifier.runs, "weights": trained.style_classifier.weights.tolist()}
    write_table(folder / "runs.parquet", _RUNS, runs)


def read_trained(folder: Path) -> Trained:
    lexicon, runs = read_lexicon(folder), read_table(folder / "runs.parquet", _RUNS).to_pydict()
    weights = np.array(runs["weights"], np.float32).reshape(-1, lexicon.weights.shape[1])
    rows = read_table(folder / "clauses.parquet", _CLAUSES).to_pylist()
    clauses = [Clause(**row | {"words": tuple(row["words"])}) for row in rows]
    return Trained(StyleClassifier(list(map(tuple, runs["letters"])), weights), lexicon, clauses)
