"""How a trained TSST model decodes. Changing these retrains nothing."""

from typing import Annotated

from pydantic import Field, NonNegativeFloat

from restyle.models.settings import Settings


class Decoding(Settings):
    greedy: bool = False
    beam: Annotated[int, Field(ge=1, le=32)]
    steer: NonNegativeFloat
    style: NonNegativeFloat
    fluency: NonNegativeFloat
    content: NonNegativeFloat
