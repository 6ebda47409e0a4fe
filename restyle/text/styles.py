"""A style's name as a person types it."""

import unicodedata
from collections.abc import Sequence

ORIGINAL = "original"  # the style of texts that have no label


def style_among(name: str, styles: Sequence[str]) -> str | None:
    if name in styles:
        return name
    alike = [style for style in styles if _folded(style) == _folded(str(name))]
    return alike[0] if len(alike) == 1 else None


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()
