"""The base of every settings class. Imports no torch, so that checking `params.yaml` is quick."""

import math
from typing import ClassVar

from pydantic import BaseModel, ConfigDict, NonNegativeInt, PositiveFloat, PositiveInt


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class MethodConfig(Settings):
    """How a method trains. It is given the shared networks that it `needs`, and waits for no others."""

    # Of `nn.config.PretrainConfig`'s fields; "given", the user's pairs; "pairs", of every origin;
    # "prompts", the teacher's; and "checker".
    needs: ClassVar[tuple[str, ...]] = ()

    @property
    def members(self) -> list[str]:
        """The systems that it is made of."""
        return []

    @property
    def folders(self) -> list[str]:
        """What it is made from, if these are folders of the user's."""
        return []


class Budget(Settings):
    """How long and how fast one phase trains. A small corpus runs out of epochs before steps."""

    steps: NonNegativeInt
    epochs: PositiveFloat
    batch: PositiveInt
    rate: PositiveFloat

    def steps_for(self, examples: int) -> int:
        return min(self.steps, math.ceil(self.epochs * examples / self.batch))
