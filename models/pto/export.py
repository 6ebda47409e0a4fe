"""Point-Then-Operate without its data's private words. It holds no sentence."""

from pathlib import Path

from restyle.artifacts.disk import read_json, write_json
from restyle.models.pto.files import DESCRIPTION
from restyle.nn.redaction import Redaction, WordFilter


def redact(folder: Path, is_shareable: WordFilter) -> None:
    """Its embeddings began at random, so they tell nothing of a word's spelling."""
    description = read_json(folder / DESCRIPTION)
    write_json(
        folder / DESCRIPTION, description | {"words": Redaction(description["words"], is_shareable).words}
    )
