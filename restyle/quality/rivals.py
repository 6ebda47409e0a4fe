"""The estimator's features: a rewrite beside its rivals, and beside what the style's pairs do."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from restyle.method import Candidate
from restyle.quality.profile import Profile, edit_shares, words_of

_SMALL = 0.05  # of a text; smaller edits than this count alike
_SUREST = 9.0  # log-odds
_USUAL_COPY_REGRESSION, _USUAL_NLL = (3.0, -2.4), 2.5  # of a student with too few pairs to hold some out
# A student that is usually surer than this is right more often, and one less sure has not learnt the style.
_LEAST_USUAL_NLL, _MOST_USUAL_NLL = 1.0, 12.0


class Features(NamedTuple):
    """A text's share is of its character n-grams. None is for what its writer does not tell."""

    is_copy: float
    is_idle: float  # it changes no word, though every pair does
    copy_nll: float | None  # of a copy: the log of its NLL
    copy_odds: float | None  # of a copy: its log-odds of having the style, as held-out pairs calibrate them
    rivals_edit: float  # of a copy: the log of the least that a rival changes, over what a pair does
    timidity: float  # the log of what a pair changes over what it does, if that is less
    left: float  # the log of the source's words that it keeps and all its rivals drop
    length: float  # the log of the source's words
    nll: float | None  # a word, by its writer
    excess_nll: float | None  # the log of its whole NLL, over what is usual in its workspace
    faithful: float | None  # the log-odds that its writer calls it so
    agreement: float  # the share of its rivals that have the same words
    dropped: float  # the log of the long words that it drops and all its rivals keep
    lost: float  # the share of the source that is gone, beyond what a pair loses


def features_of(source: str, text: str, candidates: Sequence[Candidate], profile: Profile) -> Features:
    """`text` is the source, or that of one or more of the `candidates`. The rest are its rivals."""
    own = [candidate for candidate in candidates if candidate.text == text]
    rivals = [candidate.text for candidate in candidates if not own or candidate is not own[0]]
    words, theirs, original = words_of(text), list(map(words_of, rivals)), words_of(source)
    old, new, others = {*original}, {*words}, list(map(set, theirs))
    lost, added = edit_shares(source, text)
    is_copy, nlls = text == source, [candidate.nll for candidate in own if candidate.nll is not None]
    least = min((sum(edit_shares(source, rival)) for rival in rivals), default=0.0)
    copy_nll = next((c.copy_nll for c in candidates if c.copy_nll is not None and is_copy), None)
    faithful = next((c.faithful for c in own if c.faithful is not None), None)
    bias, slope = profile.copy_regression or _USUAL_COPY_REGRESSION
    usual = _USUAL_NLL if profile.usual_nll is None else profile.usual_nll
    usual = min(max(usual, _LEAST_USUAL_NLL), _MOST_USUAL_NLL)

    def against_pairs(changed: float) -> float:
        return math.log((changed + _SMALL) / (profile.changed + _SMALL))

    return Features(
        is_copy=is_copy,
        is_idle=words == original and not profile.leaves_some,
        copy_nll=None if copy_nll is None else math.log1p(copy_nll),
        copy_odds=None if copy_nll is None else _clipped(bias + slope * math.log1p(copy_nll)),
        rivals_edit=is_copy * against_pairs(0.0 if own else least),
        timidity=(not is_copy) * max(-against_pairs(lost + added), 0.0),
        left=math.log1p(len((old & new).difference(*others))) if others else 0.0,
        length=math.log(len(original) + 1),
        nll=min(nlls) / (len(words) + 1) if nlls else None,
        excess_nll=math.log1p(min(nlls)) - math.log1p(usual) if nlls and not is_copy else None,
        faithful=None if faithful is None else _clipped(faithful),
        agreement=fmean(words == other for other in theirs) if theirs else 0.5,
        dropped=math.log1p(sum(len(w) > 3 for w in (old - new).intersection(*others))) if others else 0.0,
        lost=max(lost - profile.lost, 0.0),
    )


def _clipped(odds: float) -> float:
    return max(min(odds, _SUREST), -_SUREST)
