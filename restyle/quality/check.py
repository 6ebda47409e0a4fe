"""What quality estimation says of one rewrite."""

import math
from typing import NamedTuple

from restyle.results import Problem


class Check(NamedTuple):
    odds: float  # log-odds that a reader accepts it
    problem: Problem  # the likeliest, whether or not it has one
    is_whole: bool = False  # the sentence was written afresh, and not edited
    confidence: float = 1.0  # the chance that it has the style, where no classifier says

    @property
    def quality(self) -> float:
        return round(1 / (1 + math.exp(-max(self.odds, -30))), 3)


CERTAIN = Check(math.inf, "style")  # of what the style's owner has laid down
