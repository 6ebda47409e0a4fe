"""Point-Then-Operate (Wu et al. 2019): a pointer picks a position, and an operator edits it."""

from typing import Annotated, Self

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveInt

from restyle.method import Method
from restyle.models.pto.config import Config, OperatorSet
from restyle.settings import Settings
from restyle.text.words import DEFAULT_STRENGTH

Probability = Annotated[float, Field(ge=0, le=1)]


class Decoding(Settings):
    p_stop: Probability
    p_target: Probability
    steps: PositiveInt
    window: NonNegativeInt
    operators: OperatorSet
    words: PositiveInt
    shortlist: PositiveInt
    eta: NonNegativeFloat
    reach: PositiveInt
    word_bonus: float
    per_word: bool = False  # for stored models that lack it
    policy: NonNegativeFloat
    content: NonNegativeFloat

    def at(self, strength: float) -> Self:
        """These settings at a strength: the stronger, the later it stops and the more style counts."""
        push = 2 * (strength - DEFAULT_STRENGTH)
        changes = {
            "p_stop": _with_odds(self.p_stop, 20**-push),
            "p_target": _with_odds(self.p_target, 20**push),
            "steps": max(1, round(self.steps * 2**push)),
            "eta": self.eta * 3**push,
        }
        return self.model_copy(update=changes)


def _with_odds(probability: float, factor: float) -> float:
    return probability * factor / (probability * factor + (1 - probability))


METHOD = Method("pto", Config, Decoding)
