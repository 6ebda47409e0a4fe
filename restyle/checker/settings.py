"""How a model uses its checker. Imports no torch."""

from typing import Annotated

from pydantic import Field

from restyle.models.settings import Settings


class Checking(Settings):
    min_quality: Annotated[float, Field(ge=0, le=1)] = 0.55
    leave_alone: bool = True  # sentences that have nothing to turn, or are unlike the corpus
