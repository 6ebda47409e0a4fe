"""Settings of PTO's training. `presets.yaml` has their defaults, and explains them."""

from typing import Annotated, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from restyle.models.pto.operations import Operator
from restyle.settings import Budget, MethodConfig, Settings

OperatorSet = Annotated[tuple[Operator, ...], Field(min_length=1)]


class Reward(Settings):
    """`weight * (value - baseline)`."""

    weight: NonNegativeFloat
    baseline: float


class PointerReward(Reward):
    absolute: bool


class ConfidenceReward(Reward):
    inserts: NonNegativeFloat


class LanguageReward(Reward):
    geometric: bool


class Rewards(Settings):
    pointer: PointerReward
    language: LanguageReward
    confidence: ConfidenceReward
    reconstruction: Reward


class Sizes(Settings):
    """The shape of the operators' networks, which is all of these settings that a saved model keeps."""

    embedding: PositiveInt
    hidden: PositiveInt
    vocabulary: Annotated[int, Field(ge=10)]
    separate: bool
    tied: bool = True  # for stored models that lack it


class Config(Sizes, MethodConfig):
    needs = ("forward", "backward", "classifier", "stop")

    operators: OperatorSet
    mix: dict[Operator, NonNegativeFloat]
    learned_choice: bool
    temperature: PositiveFloat
    samples: PositiveInt
    rewards: Rewards
    reconstruction_loss: NonNegativeFloat
    likeness: NonNegativeFloat
    beta1: Annotated[float, Field(ge=0, lt=1)]
    warm_start: Budget
    policy: Budget

    @model_validator(mode="after")
    def _something_to_sample(self) -> Self:
        if not any(self.mix.get(operator) for operator in self.operators):
            raise ValueError(f"mix gives no weight to any of the operators {', '.join(self.operators)}")
        return self
