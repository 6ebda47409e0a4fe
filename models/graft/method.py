"""Graft: a word editor that is self-trained on phrase swaps mined from the corpus."""

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from restyle.method import Method
from restyle.models.graft.config import Config, Score, Shortlists
from restyle.settings import Settings


class Decoding(Settings):
    beam: PositiveInt
    candidates: PositiveInt  # of the beam's rewrites, which the classifier reads
    shortlists: Shortlists
    offers: PositiveInt = 1  # of the last shortlist, if there is one, for the checker to choose among
    least_lean: NonNegativeFloat  # a sentence that leans less than this to its style has nothing to turn
    boldness: float  # leaving the sentence alone is a candidate too, with minus this as its log-probability
    spelling: PositiveFloat | None = None  # the least lean at which an unknown word is read as a known one
    score: Score


METHOD = Method("graft", Config, Decoding)
