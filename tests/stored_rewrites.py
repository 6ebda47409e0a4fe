"""The rewrites that stored models gave when they were made."""

import json
from pathlib import Path

# Graft's score has lost three terms since release 793c6a4, as the changelog says. By their old text, these
# are all the stored rewrites that changed.
CHANGED = json.loads((Path(__file__).parent / "compatibility/without-retired-terms.json").read_bytes())


def expected_rewrites(file):
    """For each model folder, its rewrites as dictionaries."""
    return {
        folder: [CHANGED.get(old["text"], old) if folder.startswith("releases") else old for old in rewrites]
        for folder, rewrites in json.loads(file.read_bytes()).items()
    }
