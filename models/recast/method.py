"""Recast: a small model, fine-tuned by LoRA on pairs that are given or distilled from a teacher."""

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from restyle.method import Method
from restyle.models.recast.config import Config
from restyle.settings import Settings


class Decoding(Settings):
    beam: PositiveInt
    margin: PositiveFloat
    style: NonNegativeFloat
    steer: NonNegativeFloat


METHOD = Method("recast", Config, Decoding, device="auto")
