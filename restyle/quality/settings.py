"""Settings of the checker: how it is trained, and how a model uses it. Imports no torch."""

from typing import Annotated

from pydantic import Field, NonNegativeInt, PositiveInt

from restyle.settings import Budget, Settings


class CheckerConfig(Settings):
    vectors: str | None  # the pretrained model that gives its word vectors
    general_words: NonNegativeInt  # of that model's commonest, known besides the corpus's
    hidden: PositiveInt
    budget: Budget


class Checking(Settings):
    min_quality: Annotated[float, Field(ge=0, le=1)] = 0.55  # a rewrite below it has failed
    leave_alone: bool = True  # sentences that have no style to change, or are unlike the corpus
