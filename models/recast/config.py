"""Settings of recast's training."""

from pydantic import NonNegativeInt, PositiveInt

from restyle.nn.config import ClassifierConfig
from restyle.settings import Budget, MethodConfig


class Config(MethodConfig):
    needs = ("pairs",)

    base: str  # a pretrained sequence-to-sequence model
    rank: PositiveInt  # of the change to each of its layers
    general_tokens: NonNegativeInt  # that it may write, even if no pair has them
    budget: Budget
    rounds: NonNegativeInt  # in which it rewrites unpaired sentences, and learns from the best
    sentences: PositiveInt  # for each round
    revision: Budget  # after each round
    critic: ClassifierConfig
