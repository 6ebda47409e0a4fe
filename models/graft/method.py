"""Graft: a word editor that is self-trained on phrase swaps mined from the corpus."""

from typing import Any

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt, field_validator

from restyle.method import Method
from restyle.models.graft.config import Config, Score, Shortlists
from restyle.settings import Settings

_REMOVED_TERMS = ("bolted_on", "repeated", "company")  # a model folder of format 1 has weights for them


class Decoding(Settings):
    """`presets.yaml` has the defaults. Those here are for stored models that lack the field."""

    beam: PositiveInt
    candidates: PositiveInt
    shortlists: Shortlists
    offers: PositiveInt = 1
    least_lean: NonNegativeFloat
    boldness: float
    spelling: PositiveFloat | None = None
    score: Score

    @field_validator("score", mode="before")
    @classmethod
    def _drop_removed_terms(cls, score: Any) -> Any:
        if not isinstance(score, dict):
            return score
        return {term: weight for term, weight in score.items() if term not in _REMOVED_TERMS}


METHOD = Method("graft", Config, Decoding)
