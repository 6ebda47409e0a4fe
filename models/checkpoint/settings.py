from pydantic import PositiveInt

from restyle.models.settings import Settings


class Decoding(Settings):
    beam: PositiveInt = 4
