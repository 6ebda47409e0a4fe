"""Settings of graft's training."""

from typing import Annotated

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveInt

from restyle.nn.config import ClassifierConfig
from restyle.settings import Budget, MethodConfig, Settings

# How many of the best candidates so far the forward language model reads, and then the backward one.
Shortlists = Annotated[tuple[PositiveInt, ...], Field(max_length=2)]
# Read, so that older settings load, but never written: no new model has the term. See `retired.py`.
Retired = Annotated[NonNegativeFloat, Field(exclude=True)]
RETIRED = ("bolted_on", "repeated", "company")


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
    stranded: NonNegativeFloat = 0
    inserted: NonNegativeFloat = 0
    deleted: NonNegativeFloat = 0
    bolted_on: Retired = 0
    repeated: Retired = 0
    company: Retired = 0


class Search(Settings):
    sentences: PositiveInt  # searched in each round
    proposals: PositiveInt  # for each sentence, from the swaps at first and later from the editor
    mutations: NonNegativeInt  # of the best proposal
    shortlists: Shortlists


class Config(MethodConfig):
    needs = ("forward", "backward", "given")

    vectors: str | None  # the pretrained model that gives word vectors
    general_words: NonNegativeInt  # of that model's words, read even if the corpus lacks them
    phrases: PositiveInt
    embedding: PositiveInt
    hidden: PositiveInt
    critic: ClassifierConfig
    search: Search
    rounds: NonNegativeInt
    editor: Budget  # for each round, and once before the first
    score: Score
    from_pairs: Budget | None = None  # the editor learns from the user's pairs alone, with no search
