"""What both training and loading know of graft's files."""

from pathlib import Path

import pyarrow as pa
import torch

from restyle.models.common.lexicon import Lexicon
from restyle.models.common.vocabulary import Vocabulary
from restyle.storage.parquet import read_table, write_table
from restyle.storage.tensors import read_tensors, write_tensors

# `old` and `new` are words joined by spaces, and may be empty. `contexts` counts the surroundings that the
# two share in the corpus; it is 0 for a swap that only the word vectors suggest.
SWAPS = pa.schema(
    [
        ("source", pa.string()),
        ("target", pa.string()),
        ("old", pa.string()),
        ("new", pa.string()),
        ("probability", pa.float64()),
        ("contexts", pa.int64()),
    ]
)

# `weights` has one entry a style, in the styles' order.
WORDS = pa.schema([("word", pa.string()), ("count", pa.int64()), ("weights", pa.list_(pa.float32()))])

EXAMPLES = pa.schema([("text", pa.string())])


def saved_networks(*networks: torch.nn.Module) -> torch.nn.Module:
    return torch.nn.ModuleDict(
        dict(zip(("critic", "editor", "forward_lm", "backward_lm"), networks, strict=True))
    )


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
