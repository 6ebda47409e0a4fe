"""A method's lexicon, as files."""

from pathlib import Path

import pyarrow as pa
import torch

from restyle.artifacts.parquet import read_table, write_table
from restyle.artifacts.tensors import read_tensors, write_tensors
from restyle.nn.lexicon import Lexicon
from restyle.nn.vocabulary import Vocabulary

# `weights` has one entry a style, in the styles' order.
WORDS = pa.schema([("word", pa.string()), ("count", pa.int64()), ("weights", pa.list_(pa.float32()))])


def write_lexicon(folder: Path, lexicon: Lexicon) -> None:
    words = {
        "word": lexicon.vocabulary.words,
        "count": lexicon.counts.numpy(),
        "weights": lexicon.weights.tolist(),
    }
    write_table(folder / "words.parquet", WORDS, words)
    write_tensors(folder / "vectors.safetensors", {"vectors": lexicon.vectors.half()})


def read_lexicon(folder: Path) -> Lexicon:
    words = read_table(folder / "words.parquet", WORDS).to_pydict()
    vectors = read_tensors(folder / "vectors.safetensors")["vectors"].float()
    return Lexicon(
        Vocabulary(words["word"]), vectors, torch.tensor(words["weights"]), torch.tensor(words["count"])
    )
