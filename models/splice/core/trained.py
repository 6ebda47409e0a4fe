"""What splice's training leaves for rewriting, which thus imports no SciPy."""

from typing import NamedTuple

from restyle.models.common.lexicon import Lexicon
from restyle.models.splice.core.critic import Critic
from restyle.models.words import Words


class Clause(NamedTuple):
    words: Words
    style: int  # its sentences' label
    uses: int
    text: str  # of a sentence that has it


class Trained(NamedTuple):
    critic: Critic
    lexicon: Lexicon  # whose vectors are of topics
    clauses: list[Clause]
