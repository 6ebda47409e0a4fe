"""Point-Then-Operate without its data's private words. It holds no sentence."""

from pathlib import Path

from restyle.methods.pto.core.files import DESCRIPTION
from restyle.sharing.redaction import Redaction, WordFilter
from restyle.storage.disk import read_json, write_json


def redact(folder: Path, is_shareable: WordFilter) -> None:
    """Its embeddings began at random, so they tell nothing of a word's spelling."""
    description = read_json(folder / DESCRIPTION)
    write_json(
        folder / DESCRIPTION, description | {"words": Redaction(description["words"], is_shareable).words}
    )
