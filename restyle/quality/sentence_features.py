"""The checker's features of a sentence that was generated afresh, whose edits say less than its whole."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from restyle.quality.encoder import Encoding
from restyle.quality.features import EditFeatures

_SUREST = 6.0  # log-odds
_STYLED = 1.5  # log-odds, from which a word counts as all style and no content
_EMPTY, _FULL = 5.0, 8.0  # nats of surprisal: a word that says nothing, and one that says all that a word can


class SentenceFeatures(NamedTuple):
    """A word's content is from 0 to 1: more if it is rare, and less if it carries a style."""

    nll: float  # the log of its method's negative log-likelihood
    odds: float  # for the target, by the checker's own network
    source_odds: float  # likewise, of the source
    left: float  # the log-odds for the source's style of the worst word that remains
    lost: float  # the content of the source's words that are gone
    added: float  # and of the new words
    shrunk: float  # the log of the source's words over its own
    # As in `EditFeatures`:
    likelihood: float
    attested: float
    likeness: float
    length: float


def sentence_features(
    edit: EditFeatures,
    nll: float,
    encodings: tuple[Encoding, Encoding],
    odds: tuple[float, float],
    log_odds: Sequence[float],
    surprisal: Sequence[float],
) -> SentenceFeatures:
    """`encodings` and `odds` are of the source and then of the rewrite."""
    old, new = (set(encoding.ids) for encoding in encodings)

    def content(word: int, toward: int) -> float:
        rarity = _clipped((surprisal[word] - _EMPTY) / (_FULL - _EMPTY), 0, 1)
        return rarity * (1 - _clipped(toward * log_odds[word] / _STYLED, 0, 1))

    return SentenceFeatures(
        nll=math.log(nll + 0.3),
        odds=_clipped(odds[1], -_SUREST, _SUREST),
        source_odds=_clipped(odds[0], -_SUREST, _SUREST),
        left=_clipped(max((log_odds[word] for word in old & new), default=0.0), 0, 4),
        lost=min(sum(content(word, 1) for word in old - new), 3),
        added=min(sum(content(word, -1) for word in new - old), 3),
        shrunk=abs(math.log(len(encodings[0].ids) / len(encodings[1].ids))),
        likelihood=edit.likelihood,
        attested=edit.attested,
        likeness=edit.likeness,
        length=edit.length,
    )


def _clipped(value: float, least: float, most: float) -> float:
    return max(least, min(value, most))
