from typing import Annotated

from pydantic import Field

from restyle.models.settings import Settings


class Decoding(Settings):
    pass_below: Annotated[float, Field(ge=0, le=1)] = 0.75  # the quality under which a sentence goes on
