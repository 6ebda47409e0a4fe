"""The checker's features of a sentence that was edited, and of one that was generated afresh."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from restyle.method import Candidate
from restyle.quality.encoder import Encoding
from restyle.quality.phrases import Usage
from restyle.results import Edit
from restyle.text.wording import Wording

_SUREST = 8.0  # log-odds; a classifier of an easy corpus goes far beyond what the weights were set on
_SUREST_OF_CHECKER = 6.0  # the same, of its own network
_STYLED = 1.5  # log-odds, from which a word counts as all style and no content
_EMPTY, _FULL = 5.0, 8.0  # nats of surprisal: a word that says nothing, and one that says all that a word can
_DELETION_GAIN = 2.0  # what an edit that adds no word is credited with


class Attempt(NamedTuple):
    source: Wording
    output: Wording
    edits: Sequence[Edit]
    method_odds: float  # for the target, by the method's own classifier, in the worst clause
    candidate: Candidate


class EditFeatures(NamedTuple):
    """Odds are logarithms. A word's style log-odds are those that it adds for the source's style."""

    method_odds: float
    likeness: float  # the cosine of the two embeddings, which a real change of style moves apart
    removed: float  # the style log-odds of what an edit removes, at the edit that has the least
    gain: float  # likewise, of what it adds, for the target
    damage: float  # the error logit of the whole output
    seam: float  # the highest at an edit
    likelihood: float  # a word, under the target style's trigrams
    attested: float  # the log of the uses of the rarest trigram across an edit
    new_share: float  # of its words
    length: float  # the log of its words


def edit_features(
    attempt: Attempt, before: Encoding, after: Encoding, usage: Usage, log_odds: Sequence[float]
) -> EditFeatures:
    source, output, edits, method_odds, *_ = attempt
    removed, gains, seams, attested, new_words, shift = [], [], [], [], 0, 0
    for edit in edits:
        old = before.ids[bisect_left(source.starts, edit.start) : bisect_left(source.starts, edit.end)]
        first = bisect_left(output.starts, edit.start + shift)
        shift += len(edit.new) - len(edit.old)
        last = max(bisect_left(output.starts, edit.end + shift), first)
        new = after.ids[first:last]
        seams.append(max(after.error_logits[first : max(last, first + 1)]))
        if new == old:  # only its case or spacing has changed, which the marks after the words show
            marks = before.ids[len(source.words) :], after.ids[len(output.words) :]
            change = sum(log_odds[mark] for mark in marks[0]) - sum(log_odds[mark] for mark in marks[1])
            removed.append(change)
            gains.append(change)
            continue
        removed.append(max((log_odds[word] for word in old), default=0.0))
        gains.append(max((-log_odds[word] for word in new), default=_DELETION_GAIN))
        attested.append(min(usage.uses[first : last + 2]))
        new_words += len(new)
    return EditFeatures(
        method_odds=_clipped(method_odds, -_SUREST, _SUREST),
        likeness=float(before.embedding @ after.embedding),
        removed=min(*removed, 4.0),
        gain=min(*gains, 6.0),
        damage=max(after.total_error_logit, -3),
        seam=max(*seams, -6),
        likelihood=sum(usage.log_probability) / len(usage.uses),
        attested=math.log1p(min(attested, default=max(usage.uses))),
        new_share=new_words / max(len(output.words), 1),
        length=math.log(min(len(source.words), 20)),
    )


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
        odds=_clipped(odds[1], -_SUREST_OF_CHECKER, _SUREST_OF_CHECKER),
        source_odds=_clipped(odds[0], -_SUREST_OF_CHECKER, _SUREST_OF_CHECKER),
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
