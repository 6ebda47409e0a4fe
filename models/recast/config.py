"""Settings of recast's training. `presets.yaml` has their defaults, and explains them."""

from pydantic import NonNegativeInt, PositiveInt

from restyle.nn.config import ClassifierConfig
from restyle.settings import Budget, MethodConfig


class Config(MethodConfig):
    needs = ("pairs",)

    base: str
    rank: PositiveInt
    general_tokens: NonNegativeInt
    budget: Budget
    rounds: NonNegativeInt
    sentences: PositiveInt
    revision: Budget
    critic: ClassifierConfig
