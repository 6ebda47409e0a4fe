"""What a style file says."""

from typing import NamedTuple

from pydantic import Field

from restyle.settings import Settings

LONGEST_TEXT = 1000  # characters of the description, and of each side of an example
LONGEST_NAME = 100  # of the style, a term, a replacement or a name to keep
MOST_ENTRIES = 10_000  # of examples, of terms, and of names


class Example(NamedTuple):
    before: str
    after: str  # the same, if the text has the style already


class StyleGuide(Settings):
    name: str
    description: str
    examples: tuple[Example, ...] = ()  # the newest last
    terms: dict[str, str] = Field(default={})  # never this, always that; "" only forbids it
    keep: tuple[str, ...] = ()
    language: str = "en"  # its code
