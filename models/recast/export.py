"""Recast without its pairs and their private words."""

from pathlib import Path

from restyle.artifacts.disk import read_json, write_json
from restyle.models.recast.files import PAIRS, SETTINGS
from restyle.nn.redaction import WordFilter


def redact(folder: Path, is_shareable: WordFilter) -> None:
    (folder / PAIRS).unlink(missing_ok=True)
    settings = read_json(folder / SETTINGS)
    settings.pop("ordinary", None)  # words of the pairs, in format 2
    write_json(folder / SETTINGS, settings)
