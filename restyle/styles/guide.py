"""What a style file says."""

from typing import NamedTuple

from pydantic import Field

from restyle.settings import Settings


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
