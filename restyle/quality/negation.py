"""What a negator does in a corpus whose styles are opposites, which a classifier of words gets wrong.

It takes every `not` for the one style, though `not open` has neither and `not bad` has the other.
"""

import math
from collections.abc import Sequence
from typing import Self

from restyle.quality.encoder import SentenceEncoder
from restyle.text.languages.neutral import Language
from restyle.text.ratings import ratings_in
from restyle.text.wording import Wording
from restyle.text.words import Words, clauses

_FAINT = 0.5  # of the threshold from which a word carries a style
_PRIOR_USES = 5  # of a trigram, in each style
_SCOPE = 4  # words after a negator
_POOR, _GOOD = 0.5, 0.7  # of a rating's scale


class Negation:
    def __init__(self, encoder: SentenceEncoder, language: Language, negative: int, positive: int) -> None:
        """`negative` is the style that negators lean to, and `positive` the one that they lean from."""
        self._encoder, self._language, self.negative, self.positive = encoder, language, negative, positive
        self._log_odds = encoder.style_log_odds(positive, negative)
        self._threshold = encoder.style_threshold(negative, positive)

    @classmethod
    def of(cls, encoder: SentenceEncoder, language: Language) -> Self | None:
        """None unless the commonest negator leans to a style."""
        known = encoder.vocabulary.encode([word for word in language.negators if word in encoder.vocabulary])
        if not known:
            return None
        weights = encoder.style_weights[min(known, key=lambda word: (encoder.surprisal[word], word))]
        found = cls(encoder, language, int(weights.argmax()), int(weights.argmin()))
        return found if weights.max() - weights.min() >= _FAINT * found._threshold else None

    def facts(self, sentence: Wording) -> list[Wording]:
        """The clauses that show no style, once their negators are set aside."""
        parts = sentence.clauses(self._language.joints) or [sentence]
        return [part for part in parts if not self._is_opinion(self._affirmed(part.words))]

    def has_rating_against(self, text: str, style: int) -> bool:
        ratings = ratings_in(text, self._language)
        if style == self.negative:
            return max(ratings, default=0) >= _GOOD
        return style == self.positive and min(ratings, default=1) <= _POOR

    def is_double(self, words: Words) -> bool:
        """Whether it negates a negative word, and not in a phrase of that style such as `not waste`."""
        negators = self._language.negators
        for part in clauses(words, self._language.joints) or [slice(0, len(words))]:
            ids, leans = self._encoder.vocabulary.encode(words[part]), self._phrase_log_odds(words[part])
            since = math.inf
            for word, number, phrase in zip(words[part], ids, leans, strict=False):
                lean = self._log_odds[number] / self._threshold
                if word in negators:
                    since = 0
                elif since < _SCOPE and lean <= -1 and (since > 1 or phrase > -_FAINT * self._threshold):
                    return True
                else:
                    since = math.inf if lean >= _FAINT or word in self._language.not_negated else since + 1
        return False

    def _affirmed(self, words: Words) -> Words:
        """Without its negators, or the stem that one ends, as in `ca n't`."""
        gone, endings = self._language.negators, self._language.endings
        pairs = zip(words, (*words[1:], ""), strict=True)
        return tuple(word for word, following in pairs if word not in gone and following not in endings)

    def _is_opinion(self, words: Words) -> bool:
        leans = [self._log_odds[word] for word in self._encoder.vocabulary.encode(words)]
        strongest = max([*leans, *self._phrase_log_odds(words)])
        return strongest >= _FAINT * self._threshold or min(leans, default=0) <= -self._threshold

    def _phrase_log_odds(self, words: Sequence[str]) -> list[float]:
        """For the positive style, of each word with the two before it."""
        ids = [self._encoder.vocabulary.encode(words)]
        ours, theirs = (self._encoder.phrases[style] for style in (self.positive, self.negative))
        scale = theirs.words / ours.words
        uses = zip(ours.usage(ids)[0].uses, theirs.usage(ids)[0].uses, strict=True)
        return [math.log((scale * one + _PRIOR_USES) / (other + _PRIOR_USES)) for one, other in uses]
