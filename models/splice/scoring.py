"""The log-odds that a reader accepts a clause, cut or as it is.

The weights were fitted on about 3,900 model-labelled clauses from the dev set of `zh-waimai`.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

from restyle.models.splice.clauses import letters_of
from restyle.models.splice.phrase_table import ALONE, PhraseTable
from restyle.models.splice.proposals import Cut, Proposer
from restyle.models.splice.style_classifier import StyleClassifier
from restyle.models.splice.word_statistics import WordStatistics
from restyle.text.words import Words, disturbs

_SUREST = 2.5  # log-odds of a style, beyond which more say nothing
_LEAST_STYLE = 0.7  # for the target, of a clause once cut
_TOPICAL = 0.5  # the information that a kept word must have, for its company to count
_RAREST_SWAP = 0.002
# A cut that loses more letters has often dropped a clause that had no mark, however well the rest reads.
_MOST_SHRUNK, _IF_SHRUNK = 3, -0.6


class CutTerms(NamedTuple):
    style: float  # the classifier's log-odds for the target
    turned: float  # the greatest log-odds for the old style, of the words that go
    left: float  # and of those that stay
    real: float  # the root of the new clause's uses in the target style
    unseen: float  # new trigrams that no clause has
    alone: float  # the log of the new phrase's uses as a whole clause
    swap: float  # log p(new | old)
    alike: float  # the cosine of the topics of what goes and what comes
    company: float  # the least PMI between a word that stays and one that comes
    lost: float  # what the words that go told, as far as no word of the new clause is like them
    shrunk: float  # letters by which the clause is shorter
    come: float  # roots of counts of letters: those that come,
    kept: float  # that stay,
    tail: float  # and that follow the cut
    whole: float  # 1 if the cut is the whole clause


class StayTerms(NamedTuple):
    style: float  # the classifier's log-odds for the old style
    left: float


OF_A_CUT = {
    "bias": -0.89,
    "style": 0.37,
    "turned": 0.45,
    "left": -0.4,
    "real": 0.68,
    "unseen": -0.75,
    "alone": 0.44,
    "swap": 0.33,
    "alike": 4.47,
    "company": 0.41,
    "lost": -0.43,
    "shrunk": -0.14,
    "come": -0.47,
    "kept": 0.48,
    "tail": -0.42,
    "whole": -0.44,
}
OF_STAYING = {"bias": -0.04, "style": -0.66, "left": -0.81}


def weighed(terms: CutTerms | StayTerms, weights: Mapping[str, float]) -> float:
    return weights["bias"] + sum(weights[name] * value for name, value in terms._asdict().items())


def odds_of(terms: CutTerms) -> float:
    odds = weighed(terms, OF_A_CUT)
    return min(odds, _IF_SHRUNK + odds / 10) if terms.shrunk > _MOST_SHRUNK else odds


class Scorer:
    """For one direction."""

    def __init__(
        self,
        statistics: WordStatistics,
        classifier: StyleClassifier,
        tables: list[PhraseTable],
        source: int,
        target: int,
    ) -> None:
        self._statistics, self._classifier, self._table = statistics, classifier, tables[target]
        self._proposer = Proposer(statistics, classifier, tables, source, target)
        self._styles = source, target

    def staying(self, words: Words) -> StayTerms:
        style = max(min(self._classifier.odds(words, *self._styles), _SUREST), -_SUREST)
        return StayTerms(style, self._log_odds(words))

    def cuts(self, words: Words, locked: tuple[bool, ...]) -> dict[Cut, CutTerms]:
        """Those that reach the target style, each with a different result."""
        found, tried = {}, {letters_of(words), ()}
        for cut in self._proposer.cuts(words):
            output = cut.made_in(words)
            if (letters := letters_of(output)) not in tried and not disturbs(locked, cut.start, cut.end):
                tried.add(letters)
                if (style := -self._classifier.odds(output, *self._styles)) > _LEAST_STYLE:
                    found[cut] = self._terms(words, cut, style)
        return found

    def _terms(self, words: Words, cut: Cut, style: float) -> CutTerms:
        statistics, old, output = self._statistics, words[cut.start : cut.end], cut.made_in(words)
        gone, come = tuple(w for w in old if w not in cut.new), tuple(w for w in cut.new if w not in old)
        kept = (*words[: cut.start], *(w for w in old if w in cut.new), *words[cut.end :])
        before, after = letters_of(words), letters_of(output)
        topics = [word for word in kept if statistics.information(word) > _TOPICAL]
        lost = (
            statistics.information(w) * (1 - max(0, *(statistics.similarity(w, new) for new in output)))
            for w in gone
        )
        return CutTerms(
            style=min(style, _SUREST),
            turned=self._log_odds(gone),
            left=max(self._log_odds(kept), 0),
            real=min(self._table.uses[after], 3) ** 0.5,
            unseen=min(len(statistics.unseen_trigrams(after) - statistics.unseen_trigrams(before)), 2),
            alone=math.log1p(self._table.places_of(cut.new)[ALONE]),
            swap=math.log(self._proposer.swaps(old).get(cut.new, 0) + _RAREST_SWAP),
            alike=float(statistics.topic(gone) @ statistics.topic(come)),
            company=min((statistics.pmi(topic, word) for topic in topics for word in come), default=0),
            lost=max(sum(lost), 0) ** 0.5,
            shrunk=max(len(before) - len(after), 0),
            come=sum(letter not in before for letter in after) ** 0.5,
            kept=len(letters_of(kept)) ** 0.5,
            tail=len(letters_of(words[cut.end :])) ** 0.5,
            whole=float(len(old) == len(words)),
        )

    def _log_odds(self, words: Words) -> float:
        return min(self._statistics.style_log_odds(words, *self._styles), _SUREST)
