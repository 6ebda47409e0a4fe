"""The estimator's features: a rewrite beside its rivals, and beside what the style's examples do."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median
from typing import NamedTuple

from restyle.method import Candidate
from restyle.quality.weights import USUAL_NLL
from restyle.styles.guide import StyleGuide
from restyle.text.languages import language_named
from restyle.text.numbers import drops_a_number

_WORD = re.compile(r"\w+")
_GRAM = 4  # characters
_SMALL = 0.05  # of a text; smaller edits than this count alike
_USUAL_EDIT = (0.3, 0.3)  # the shares lost and added, for a style with no examples
_MOST_EXAMPLES = 500


class Features(NamedTuple):
    """A text's share is of its character n-grams. The rivals are the other candidates for its passage."""

    is_copy: float
    is_idle: float  # it changes no word, though every example does
    rivals_edit: float  # of a copy: the log of the least that a rival changes, over what an example does
    timidity: float  # the log of what an example changes over what it does, if that is less
    left: float  # the log of the source's words that it keeps and all its rivals drop
    length: float  # the log of the source's words
    nll: float  # a word, by its writer
    agreement: float  # the share of its rivals that have the same words
    dropped: float  # the log of the long words that it drops and all its rivals keep
    lost: float  # the share of the source that is gone, beyond what an example loses
    is_turned: float  # a question into a statement, or the reverse


class Examples:
    """What a style's examples do to a text."""

    def __init__(self, guide: StyleGuide) -> None:
        examples, self._language = guide.examples[-_MOST_EXAMPLES:], language_named(guide.language)
        edits = [_edit(before, after) for before, after in examples if before != after] or [_USUAL_EDIT]
        self._lost, self._changed = median(lost for lost, _ in edits), median(map(sum, edits))
        self._leave_some = not examples or any(before == after for before, after in examples)
        self._drop_numbers = any(drops_a_number(*example, self._language) for example in examples)

    def loses_a_number(self, source: str, rewrite: str) -> bool:
        """Which a rewrite may do only if an example does."""
        return not self._drop_numbers and drops_a_number(source, rewrite, self._language)

    def features(self, source: str, text: str, candidates: Sequence[Candidate]) -> Features:
        """`text` is the source, or that of one or more of the `candidates`."""
        own = [candidate for candidate in candidates if candidate.text == text]
        rivals = [candidate.text for candidate in candidates if not own or candidate is not own[0]]
        words, theirs = _words(text), list(map(_words, rivals))
        old, new, others = {*_words(source)}, {*words}, list(map(set, theirs))
        lost, added = _edit(source, text)
        is_copy, nlls = text == source, [candidate.nll for candidate in own if candidate.nll is not None]
        least = min((sum(_edit(source, rival)) for rival in rivals), default=0.0)
        return Features(
            is_copy=is_copy,
            is_idle=words == _words(source) and not self._leave_some,
            rivals_edit=is_copy * self._against_examples(0.0 if own else least),
            timidity=(not is_copy) * max(-self._against_examples(lost + added), 0.0),
            left=math.log1p(len((old & new).difference(*others))) if others else 0.0,
            length=math.log(len(_words(source)) + 1),
            nll=min(nlls) / (len(words) + 1) if nlls else USUAL_NLL,
            agreement=fmean(words == other for other in theirs) if theirs else 0.5,
            dropped=math.log1p(sum(len(w) > 3 for w in (old - new).intersection(*others))) if others else 0.0,
            lost=max(lost - self._lost, 0.0),
            is_turned=("?" in source) != ("?" in text),
        )

    def _against_examples(self, changed: float) -> float:
        return math.log((changed + _SMALL) / (self._changed + _SMALL))


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _edit(source: str, text: str) -> tuple[float, float]:
    """The share of the source that is lost, and the share of the text that is new."""
    old, new = (
        Counter(padded[start : start + _GRAM] for start in range(len(padded) - _GRAM + 1))
        for padded in (f" {' '.join(_words(each))} " for each in (source, text))
    )
    return (old - new).total() / max(old.total(), 1), (new - old).total() / max(new.total(), 1)
