"""Settings of graft's training. `presets.yaml` has their defaults, and explains them."""

from typing import Annotated

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveInt

from restyle.nn.config import ClassifierConfig
from restyle.settings import Budget, MethodConfig, Settings

# How many of the best candidates so far the forward language model reads, and then the backward one.
Shortlists = Annotated[tuple[PositiveInt, ...], Field(max_length=2)]


class Score(Settings):
    """How much each term of a rewrite's score counts. `scoring.py` defines them."""

    fluency: NonNegativeFloat
    length: float
    awkward: NonNegativeFloat
    style: NonNegativeFloat
    margin: NonNegativeFloat  # not a weight: log-odds taken off the target before `style` is reckoned
    clauses: NonNegativeFloat
    editor: NonNegativeFloat
    removed: NonNegativeFloat
    rare_removed: NonNegativeFloat
    added: NonNegativeFloat
    unlike: NonNegativeFloat
    marks: NonNegativeFloat
    gain: NonNegativeFloat
    # These have no weight unless they are named, and stored models lack some of them.
    stranded: NonNegativeFloat = 0
    inserted: NonNegativeFloat = 0
    deleted: NonNegativeFloat = 0


class Search(Settings):
    sentences: PositiveInt
    proposals: PositiveInt
    mutations: NonNegativeInt
    shortlists: Shortlists


class Config(MethodConfig):
    needs = ("forward", "backward", "given")

    vectors: str | None
    general_words: NonNegativeInt
    phrases: PositiveInt
    embedding: PositiveInt
    hidden: PositiveInt
    critic: ClassifierConfig
    search: Search
    rounds: NonNegativeInt
    editor: Budget
    score: Score
    from_pairs: Budget | None
