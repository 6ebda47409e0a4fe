"""The files of recast's weights."""

from pathlib import Path

NETWORK = "network"  # a folder that transformers can load by itself
SETTINGS = "recast.json"
PAIRS = "pairs.parquet"  # that it learnt from


def network_in(weights: Path) -> Path:
    """An export has it at its top."""
    return weights / NETWORK if (weights / NETWORK).exists() else weights.parent
