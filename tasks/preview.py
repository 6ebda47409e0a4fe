"""Have the teacher rewrite a few sentences, for the user to correct. It is run by a command, not by DVC."""

from restyle.artifacts import layout
from restyle.artifacts.schemas.pairs import read_pairs
from restyle.config.params import Params
from restyle.distillation.corrections import write_corrections
from restyle.distillation.settings import MOST_GIVEN
from restyle.distillation.sources import sources_of
from restyle.tasks.teacher import ask_teacher, real_corpus, teacher_of

_SENTENCES = 10  # of each direction


def write_preview(params: Params) -> bool:
    """False if there is nothing to ask."""
    corpus = real_corpus(params)
    directions = len(corpus.targets) * (len(corpus.styles) - 1)
    each = min(_SENTENCES, MOST_GIVEN // directions)
    sources = sources_of(corpus, each * directions, read_pairs(layout.GIVEN_PAIRS))
    sources = {direction: texts[:each] for direction, texts in sources.items()}
    offers, _ = ask_teacher(params, sources, teacher_of(params), is_preview=True)
    if offers:
        pairs = (pair if pair.kept else pair._replace(output="") for pair in offers)
        write_corrections(layout.EXAMPLES, pairs)
    return bool(offers)
