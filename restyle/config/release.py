from typing import Annotated, Self

from pydantic import ConfigDict, Field, PositiveInt, field_validator, model_validator

from restyle.results import MAX_CHARACTERS
from restyle.settings import Settings


class Example(Settings):
    """A text whose rewrite into `to` must have some strings and lack others, in any letter case."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    text: Annotated[str, Field(max_length=MAX_CHARACTERS)]
    to: str
    has: tuple[Annotated[str, Field(min_length=1)], ...] = ()
    lacks: tuple[Annotated[str, Field(min_length=1)], ...] = ()

    @field_validator("has", "lacks", mode="before")
    @classmethod
    def _listed(cls, value: object) -> object:
        return [value] if isinstance(value, str | int | float) else value

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        if not self.has and not self.lacks:
            raise ValueError("give `has`, `lacks` or both")
        return self


class GateConfig(Settings):
    significance: Annotated[float, Field(gt=0, le=1)] = 0.05  # of the paired tests on `acceptable`
    min_rows: PositiveInt = 30  # held out, to decide on
    min_judge_accuracy: Annotated[float, Field(ge=0, le=100)] = 75  # per cent; unless pairs or verdicts exist
    examples: tuple[Example, ...] = ()


class ReleaseConfig(Settings):
    system: str = "graft"  # the system or variant that `restyle retrain` trains and releases
    keep: PositiveInt = 5  # releases on disk; the live one is never removed
    push: bool = False  # a retrain commits its results to git, and pushes them to the DVC remote
    gate: GateConfig = GateConfig()
