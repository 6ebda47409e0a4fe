"""Who the teacher is, and what it is told. Imports no torch."""

from typing import Annotated

from pydantic import ConfigDict, Field, NonNegativeInt, PositiveInt

from restyle.models.settings import Settings

Text = Annotated[str, Field(min_length=1, max_length=1000)]


class TeacherConfig(Settings):
    model_config = ConfigDict(coerce_numbers_to_str=True)  # a style may be called 1

    model: str = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
    describe: dict[str, Text] = Field(default={})
    examples: list[Annotated[dict[str, Text], Field(min_length=2)]] = Field(default=[], max_length=100)


class Asking(Settings):
    sentences: NonNegativeInt = 0  # less the user's own pairs; 0 needs no teacher
    words: PositiveInt = 36_000  # in all of them, at most, since it is words that take the time
