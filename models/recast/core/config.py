"""Settings of recast's training."""

from pydantic import NonNegativeInt, PositiveInt

from restyle.models.common.config import ClassifierConfig
from restyle.models.settings import Budget, MethodConfig


class Config(MethodConfig):
    needs = ("pairs",)
    code = tuple(
        """
        checker corpora/fingerprints.py limits.py methods/protocol.py methods/sentences/restoring.py
        methods/sentences/showing.py methods/words/casing.py methods/words/rendering.py methods/words/seams.py
        methods/words/spacing.py models/checker/network.py models/checker/phrases.py models/muon.py
        models/precision.py models/recast/settings.py pairs/sources.py pairs/vetting.py results.py
        rewriting/document.py text/counting.py text/diffs.py text/habits.py text/languages text/lexicon.py
        text/names.py text/pieces.py text/prose.py text/protection.py text/markup text/masks.py
        text/placing.py text/sentences.py text/tokens.py text/view.py text/capitals.py text/wording.py
        methods/sentences/seq2seq.py
        """.split()  # noqa: SIM905
    )

    base: str  # a pretrained sequence-to-sequence model
    rank: PositiveInt  # of the change to each of its layers
    general_tokens: NonNegativeInt  # that it may write, even if no pair has them
    budget: Budget
    rounds: NonNegativeInt  # in which it rewrites unpaired sentences, and learns from the best
    sentences: PositiveInt  # for each round
    revision: Budget  # after each round
    critic: ClassifierConfig
