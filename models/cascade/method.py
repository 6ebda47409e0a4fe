"""A cascade: each sentence goes to a costlier system for as long as its quality is low."""

from typing import Annotated

from pydantic import Field

from restyle.method import Method
from restyle.models.cascade.config import Config
from restyle.settings import Settings


class Decoding(Settings):
    pass_below: Annotated[float, Field(ge=0, le=1)] = 0.75  # the quality under which a sentence goes on


# Its members may have a strength, but a sweep would ask the teacher five times over.
METHOD = Method("cascade", Config, Decoding, device="auto", has_strength=False)
