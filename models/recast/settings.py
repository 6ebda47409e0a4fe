"""How recast decodes. Imports no torch."""

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from restyle.models.settings import Settings


class Decoding(Settings):
    beam: PositiveInt = 4
    margin: PositiveFloat = 2.0
    style: NonNegativeFloat = 1.0
    steer: NonNegativeFloat = 0.5
