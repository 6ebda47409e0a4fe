"""How the checker trains, and how a model uses it. Imports no torch."""

from typing import Annotated

from pydantic import Field, NonNegativeInt, PositiveInt

from restyle.settings import Budget, Settings


class Checking(Settings):
    min_quality: Annotated[float, Field(ge=0, le=1)] = 0.55
    leave_alone: bool = True  # sentences that have nothing to turn, or are unlike the corpus


class CheckerConfig(Settings):
    vectors: str | None
    general_words: NonNegativeInt
    hidden: PositiveInt
    budget: Budget
