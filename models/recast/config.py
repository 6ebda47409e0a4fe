"""Settings of recast's training. `presets.yaml` has their defaults, and explains them."""

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveInt

from restyle.settings import Budget, MethodConfig


class Config(MethodConfig):
    needs = ("pairs", "prompts")

    base: str
    rank: PositiveInt
    general_tokens: NonNegativeInt
    unchanged: NonNegativeFloat
    budget: Budget
