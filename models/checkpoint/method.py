"""A user's own sequence-to-sequence model, which is scored and served but not trained."""

from pydantic import PositiveInt

from restyle.method import Method
from restyle.models.checkpoint.config import Config
from restyle.settings import Settings


class Decoding(Settings):
    beam: PositiveInt = 4


METHOD = Method("checkpoint", Config, Decoding, device="auto", has_strength=False)
