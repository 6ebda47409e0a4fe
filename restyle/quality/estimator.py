"""Quality estimation for a style file, which has no corpus to learn from."""

import math
from collections.abc import Sequence

import torch

from restyle.method import Candidate
from restyle.quality.check import Check
from restyle.styles.guide import StyleGuide


class Estimator:
    def __init__(self, guide: StyleGuide, device: torch.device) -> None:
        pass

    def check(self, sources: Sequence[str], rivals: Sequence[Sequence[Candidate]]) -> list[list[Check]]:
        return [
            [Check(2 - math.log(0.5 + (c.nll or 2)) - 0.5 * rank, "meaning") for rank, c in enumerate(found)]
            for found in rivals
        ]
