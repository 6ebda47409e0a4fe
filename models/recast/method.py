"""Recast: a small model, fine-tuned by LoRA on pairs that are given or distilled from a teacher."""

from typing import Any

from pydantic import PositiveFloat, PositiveInt, model_validator

from restyle.method import Method
from restyle.models.recast.config import Config
from restyle.settings import Settings

_OF_FORMAT_2 = ("margin", "style", "steer")  # which its model folders hold


class Decoding(Settings):
    beam: PositiveInt
    boldness: PositiveFloat = 1.0

    @model_validator(mode="before")
    @classmethod
    def _migrated(cls, values: Any) -> Any:
        is_stored = isinstance(values, dict) and "boldness" not in values
        return (
            {key: value for key, value in values.items() if key not in _OF_FORMAT_2} if is_stored else values
        )


METHOD = Method("recast", Config, Decoding, device="auto")
