"""Where pairs come from, besides the user and the teacher. Imports no torch."""

from pydantic import Field, NonNegativeInt

from restyle.models.settings import Settings


class PairsConfig(Settings):
    systems: list[str] = Field(default=[])
    sentences: NonNegativeInt = 6000  # that each of those rewrites
