"""What a labelled corpus tells the estimator about a sentence and its rewrites."""

from collections.abc import Iterable, Sequence

from restyle.quality import weights
from restyle.quality.check import Check
from restyle.quality.encoder import Encoding, SentenceEncoder
from restyle.quality.features import Attempt, EditFeatures, SentenceFeatures, edit_features, sentence_features
from restyle.quality.negation import Negation
from restyle.quality.profile import breaks_a_guard
from restyle.text.guards import changes_a_negation
from restyle.text.languages.neutral import Language
from restyle.text.wording import STOPS, Wording
from restyle.text.words import clauses

# All in log-odds. A sentence's own say little, since a classifier also finds a style in a topic.
_PLAIN_TO_SEE = 7.5  # a sentence has a style, though none of its words does
_SURE = 2.2  # it has the target style: nine to one
_WORTH_IT = 0.85  # a rewrite is kept, though there was little to change
_POOR = -0.4  # it is dropped, even if the source's words are a little over the style threshold

_LEEWAY = 1.2  # that little, as a multiple of the threshold
_FAINT = 0.5  # of the threshold


class Checker:
    """Checks sentences for one target style. `encode` them first, all together; each is encoded once."""

    def __init__(
        self, encoder: SentenceEncoder, language: Language, target: int, strength: float | None
    ) -> None:
        """More `strength` finds more sentences worth rewriting. With None, all are."""
        self._encoder, self._target, self._withholding = encoder, target, strength is not None
        self._caution = 1 if strength is None else min(2 - 2 * strength, 1.5)
        self._encodings: dict[Wording, Encoding] = {}
        self._language, self._negation = language, Negation.of(encoder, language)
        self.knows_styles = encoder.knows_styles

    def encode(self, sentences: Iterable[Wording]) -> None:
        self._encodings |= self._encoder.encode(
            [s for s in dict.fromkeys(sentences) if s not in self._encodings]
        )

    def choice_among(self, checks: Sequence[Check]) -> int:
        """Rerank a method's candidates. A small corpus tells too little about single edits."""
        if self._defers(checks[0]) or not (checks[0].is_whole or self._encoder.is_well_read):
            return 0
        penalty = (weights.OF_SENTENCES if checks[0].is_whole else weights.OF_EDITS).rank_penalty
        return max(range(len(checks)), key=lambda rank: checks[rank].odds - penalty * rank)

    def breaks_a_guard(self, source: Wording, text: str) -> bool:
        # Numbers and names are locked, and a corpus shows what is foreign and which words have a style.
        allowed = ["number", "name", "lone word", "translation", *["negation"] * bool(self._negation)]
        return (
            breaks_a_guard(source.text, text, self._language, allowed)
            or self._negates_a_fact(source, text)
            or self._alters_a_foreign_clause(source, text)
        )

    def withholds(self, attempt: Attempt, check: Check, *, is_alone: bool) -> bool:
        """Whether the source is better left as it is. `is_alone` if it is the whole of its text."""
        source, text = attempt.source, attempt.candidate.text
        if check.is_whole and self._is_plain(source):  # its method would negate a fact, and be sure of it
            return True
        if self._withholding and (
            self._is_no_gain(attempt)
            or self._alters_a_foreign_clause(source, text)
            or (not is_alone and self._negates_a_fact(source, text))
        ):
            return True
        if not self._withholding or check.odds >= _WORTH_IT:
            return False
        if self._defers(check):  # such a style is not in any one word
            return not self.is_familiar(source)
        leeway = _LEEWAY if check.odds < _POOR else 1
        return self.is_neutral(source, leeway) or not self.is_familiar(source)

    def is_needless(self, source: Wording) -> bool:
        """Whether it shows so little of another style that it is not worth a costlier method's time."""
        return self._withholding and self._encoder.knows_styles and self.is_neutral(source, _FAINT)

    def is_familiar(self, sentence: Wording) -> bool:
        return self._encodings[sentence].is_familiar

    def foreign_clauses(self, sentence: Wording) -> list[str]:
        """Those that marks set off, and that have several words, which the corpus hardly knows."""
        marks = {joint for joint in self._language.joints if not joint.isalpha()}
        bounds, found = (*sentence.starts, None), []
        for part in clauses(sentence.words, marks):
            text = sentence.text[bounds[part.start] : bounds[part.stop]].rstrip(f"{STOPS} ")
            words = [word for word in sentence.words[part] if word.isalpha()]
            if len(words) > 1 and not text.istitle() and self._encoder.is_foreign(words):
                found.append(text)
        return found

    def contradicts_target(self, sentence: Wording, *, is_left: bool) -> bool:
        """As a classifier cannot see: by a rating or, if no method has turned it, a double negative."""
        if not (negation := self._negation):
            return False
        is_double = is_left and self._target == negation.negative and negation.is_double(sentence.words)
        return is_double or negation.has_rating_against(sentence.text, self._target)

    def is_neutral(self, sentence: Wording, leeway: float = _LEEWAY) -> bool:
        """Whether it has too little of another style for a doubtful rewrite to be better than none."""
        encoding = self._encodings[sentence]
        return (
            self._strongest_word(encoding.ids, self._rival(encoding), self._target) < self._caution * leeway
            and -self._odds(encoding) < self._caution * _PLAIN_TO_SEE
        )

    def shows_target(self, sentence: Wording) -> bool:
        """Some word must show it. Lacking the other styles is not enough: a threat need not swear."""
        encoding = self._encodings[sentence]
        words = encoding.ids[: len(sentence.words)]  # a capital is no evidence
        has_style_word = self._strongest_word(words, self._target, self._rival(encoding)) >= 1
        return has_style_word and self._odds(encoding) >= _SURE and encoding.is_familiar

    def check(self, attempts: Sequence[Attempt]) -> list[Check]:
        candidates = [attempt.candidate for attempt in attempts]
        if any(candidate.is_teachers for candidate in candidates):
            checks = [check_of(each, weights.OF_A_TEACHER) for each in self.sentence_features(attempts)]
        elif any(candidate.nll is not None for candidate in candidates):
            checks = [check_of(each, weights.OF_SENTENCES) for each in self.sentence_features(attempts)]
        else:
            checks = [check_of(each, weights.OF_EDITS) for each in self.edit_features(attempts)]
        return [
            check if candidate.odds is None else check._replace(odds=candidate.odds)
            for check, candidate in zip(checks, candidates, strict=True)
        ]

    def edit_features(self, attempts: Sequence[Attempt]) -> list[EditFeatures]:
        self.encode(sentence for attempt in attempts for sentence in (attempt.source, attempt.output))
        outputs = [self._encodings[attempt.output].ids[: len(attempt.output.words)] for attempt in attempts]
        found = []
        for attempt, usage in zip(attempts, self._encoder.phrases[self._target].usage(outputs), strict=True):
            before, after = self._encodings[attempt.source], self._encodings[attempt.output]
            log_odds = self._encoder.style_log_odds(self._rival(before), self._target)
            found.append(edit_features(attempt, before, after, usage, log_odds))
        return found

    def sentence_features(self, attempts: Sequence[Attempt]) -> list[SentenceFeatures]:
        found = []
        for attempt, features in zip(attempts, self.edit_features(attempts), strict=True):
            encodings = before, after = self._encodings[attempt.source], self._encodings[attempt.output]
            odds = self._odds(before), self._odds(after)
            log_odds = self._encoder.style_log_odds(self._rival(before), self._target)
            if (nll := attempt.candidate.nll) is None:
                nll = weights.USUAL_NLL * len(attempt.output.words)
            found.append(sentence_features(features, nll, encodings, odds, log_odds, self._encoder.surprisal))
        return found

    def _is_plain(self, sentence: Wording) -> bool:
        """Whether neither a word of it nor the whole shows another style."""
        return self.is_needless(sentence) and -self._odds(self._encodings[sentence]) < _SURE

    def _is_no_gain(self, attempt: Attempt) -> bool:
        """Whether it has less of the style than its source, or replaces a lone word that may have none."""
        before, after = (self._odds(self._encodings[side]) for side in (attempt.source, attempt.output))
        is_lone = sum(map(str.isalpha, attempt.source.words)) == 1
        return self.knows_styles and (after < before or (is_lone and -before < self._caution * _PLAIN_TO_SEE))

    def _alters_a_foreign_clause(self, source: Wording, text: str) -> bool:
        return any(clause not in text for clause in self.foreign_clauses(source))

    def _negates_a_fact(self, source: Wording, text: str) -> bool:
        """Among opposite styles, only an opinion may gain or lose a negator. A small corpus knows too few."""
        if not (self._negation and self._encoder.is_well_read):
            return False
        if self._language.negators.isdisjoint((*source.words, *self._language.words(text))):
            return False
        facts = self._negation.facts(source)
        return any(changes_a_negation(fact.text, text, self._language) for fact in facts)

    def _defers(self, check: Check) -> bool:
        """Whether a whole sentence is left to its method, since the checker cannot tell the styles."""
        return check.is_whole and not self._encoder.knows_styles

    def _rival(self, encoding: Encoding) -> int:
        """The likeliest style but the target."""
        return max(
            (s for s in range(len(encoding.logits)) if s != self._target), key=encoding.logits.__getitem__
        )

    def _odds(self, encoding: Encoding) -> float:
        return encoding.logits[self._target] - encoding.logits[self._rival(encoding)]

    def _strongest_word(self, words: Sequence[int], style: int, other: int) -> float:
        """The words' greatest log-odds for a style, as a share of the threshold for carrying it."""
        log_odds = self._encoder.style_log_odds(style, other)
        return max(map(log_odds.__getitem__, words)) / self._encoder.style_threshold(style, other)


def check_of(features: EditFeatures | SentenceFeatures, regression: weights.Regression) -> Check:
    terms = regression.contributions(features)
    costs = {
        problem: sum(terms.get(name, 0) for name in names) for problem, names in weights.PROBLEMS.items()
    }
    odds = regression.bias + sum(terms.values())
    return Check(odds, min(costs, key=costs.__getitem__), isinstance(features, SentenceFeatures))
