"""Text on a terminal, which must not obey it."""

import re

# Also those that reorder a line, or hide text in it. Joiners and wide spaces are part of ordinary writing.
_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u200b\u2028-\u202e\u2060-\u2069\ud800-\udfff\ufeff]")


def visible(text: str) -> str:
    """A line break or any other control character stands as its escape."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)
