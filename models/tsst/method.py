"""TSST (Xiao et al. 2021): a generator that takes its style from retrieved sentences of the target style."""

from typing import Annotated

from pydantic import Field, NonNegativeFloat

from restyle.method import Method
from restyle.models.tsst.config import Config
from restyle.settings import Settings


class Decoding(Settings):
    greedy: bool = False  # for stored models that lack it; `presets.yaml` has the defaults
    beam: Annotated[int, Field(ge=1, le=32)]
    steer: NonNegativeFloat
    style: NonNegativeFloat
    fluency: NonNegativeFloat
    content: NonNegativeFloat


METHOD = Method("tsst", Config, Decoding)
