"""The markers of a list that counts in letters or Roman numerals, which Markdown does not know."""

import re

from restyle.text.markup.marks import Kind, Marks

_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN = [tens + units for tens in ("", "x", "xx") for units in _UNITS]
_MARKER = re.compile(
    r"(?<![^\r\n])[ \t>]*+(?P<marker>\(?(?P<count>[^\W\d_]|[ivx]{2,6}|[IVX]{2,6})(?P<end>[.)]))[ \t]++(?=\S)"
)


def mark_list_letters(text: str, marks: Marks) -> None:
    """One counts if the list has its neighbour, or if it opens the text and is no initial."""
    found = list(_MARKER.finditer(text))
    places = {(marker["end"], *place) for marker in found for place in _places(marker["count"])}
    for marker in found:
        count, end = marker["count"], marker["end"]
        has_neighbour = any(
            (end, series, place + step) in places for series, place in _places(count) for step in (-1, 1)
        )
        may_be_initial = end == "." and len(count) == 1 and not count.islower()
        if has_neighbour or (not marker.start() and _places(count) and not may_be_initial):
            marks.mark(marker.start("marker"), marker.end(), Kind.BLOCK)


def _places(count: str) -> list[tuple[str, int]]:
    """In each series that has it: `i` is a letter and a numeral."""
    places = [("letters", ord(count))] if len(count) == 1 and count.lower() != count.upper() else []
    return [*places, ("numerals", _ROMAN.index(count.lower()))] if count.lower() in _ROMAN else places
