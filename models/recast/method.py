"""Recast: a small pretrained model, fine-tuned by LoRA on pairs that are given or distilled from a teacher."""

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from restyle.method import Method
from restyle.models.recast.config import Config
from restyle.settings import Settings


class Decoding(Settings):
    beam: PositiveInt = 4
    margin: PositiveFloat = 2.0
    style: NonNegativeFloat = 1.0
    steer: NonNegativeFloat = 0.5


METHOD = Method("recast", Config, Decoding, device="auto")
