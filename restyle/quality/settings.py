"""How a model uses its checker. Imports no torch."""

from typing import Annotated

from pydantic import Field, NonNegativeInt, PositiveInt

from restyle.settings import Budget, Settings


class Checking(Settings):
    min_quality: Annotated[float, Field(ge=0, le=1)] = 0.55
    leave_alone: bool = True  # sentences that have nothing to turn, or are unlike the corpus


class CheckerConfig(Settings):
    vectors: str | None = "sentence-transformers/all-MiniLM-L6-v2"  # never a model that a judge uses
    general_words: NonNegativeInt = 16000
    hidden: PositiveInt = 96
    budget: Budget = Budget(steps=9000, epochs=40, batch=64, rate=0.004)
