"""The files of graft's index and weights."""

import pyarrow as pa
import torch

DESCRIPTION, NETWORKS = "graft.json", "networks.safetensors"
# One for each style. An export has only the last.
CONCORDANCE, TEXTS, TALLY = "examples-{}.safetensors", "examples-{}.parquet", "tally-{}.safetensors"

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

EXAMPLES = pa.schema([("text", pa.string())])


def saved_networks(*networks: torch.nn.Module) -> torch.nn.Module:
    return torch.nn.ModuleDict(
        dict(zip(("critic", "editor", "forward_lm", "backward_lm"), networks, strict=True))
    )
