from typing import Annotated

from pydantic import Field, PositiveInt

from restyle.models.settings import Settings


class GateConfig(Settings):
    significance: Annotated[float, Field(gt=0, le=1)]
    min_rows: PositiveInt
    min_judge_accuracy: Annotated[float, Field(ge=0, le=100)]


class ReleaseConfig(Settings):
    system: str
    keep: PositiveInt
    gate: GateConfig
