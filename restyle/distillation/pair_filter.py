"""Which rewrites are good enough to learn from. A student is no better than its pairs, so doubt drops one."""

import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import torch

from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.pairs import HELD_OUT, MOST_WORDS, TEACHER, USER, Pair, both_ways
from restyle.limits import BATCH
from restyle.quality.encoder import SentenceEncoder
from restyle.quality.estimator import Checker
from restyle.quality.features import Attempt
from restyle.quality.sentence_features import SentenceFeatures
from restyle.text.diffs import diff
from restyle.text.fingerprints import touches
from restyle.text.languages.neutral import Language
from restyle.text.pieces import has_word
from restyle.text.prose import as_prose
from restyle.text.wording import Wording

# Set on blind readings of a teacher's answers. The first three are log-odds.
_LEAST_ODDS, _LEAST_TURN, _MOST_LEFT = 1.0, 2.0, 2.4
_MOST_ADDED = 2.0  # new words that are rare and show no style
_SUREST_SHARE = 0.7
_FINEST_SHARE = 0.6  # of people's pairs
_FEWEST_FINEST = 0.25  # of the pairs that lead to a style, or the student would forget it
_MOST_STRETCH = 2.0  # of the length, either way; a short sentence may gain a few words more


class PairFilter:
    def __init__(self, checker: Path, held_out: Path, styles: Sequence[str], language: Language) -> None:
        self._encoder, self._styles, self._language = (
            SentenceEncoder(checker, torch.device("cpu")),
            styles,
            language,
        )
        self._held_out = set(read_table(held_out, HELD_OUT)["fingerprint"].to_pylist())

    def filtered(self, pairs: Sequence[Pair]) -> list[Pair]:
        """The same pairs, each kept or dropped, with the reason. The user's own are taken on trust."""
        found = [self._at_a_glance(pair) if pair.kept else pair for pair in pairs]
        for target, style in enumerate(self._styles):
            if not self._encoder.knows_styles:
                found = _by_teacher_nll(found, style)
            rows = [row for row, pair in enumerate(found) if pair.target == style and not pair.reason]
            for start in range(0, len(rows), BATCH):
                batch = rows[start : start + BATCH]
                attempts = [self.attempt(found[row]) for row in batch]
                for row, features in zip(
                    batch, Checker(self._encoder, target, None).sentence_features(attempts), strict=True
                ):
                    fault = _fault(features)
                    found[row] = found[row].dropped(fault) if fault else found[row]._replace(reason="passed")
        return found

    def finest(self, pairs: Sequence[Pair], targets: Iterable[str]) -> list[Pair]:
        """The kept pairs whose manner is most worth taking on, for each style.

        A made pair counts only the way that it was made: turned round, it asks for words that its source
        gives no hint of. People's pairs count both ways, but many change the content, so only the better do.
        """
        found = []
        for style in targets:
            made = [own for own in pairs if own.kept and own.origin != USER and own.target == style]
            given = both_ways((own for own in pairs if own.origin == USER), [style])
            if self._encoder.knows_styles:
                odds = dict(zip(given, self._odds(given, self._styles.index(style)), strict=True))
                given = sorted(given, key=lambda own: -odds[own])[: math.ceil(_FINEST_SHARE * len(given))]
            found += _topped_up([*made, *given], both_ways(pairs, [style]))
        return found

    def _odds(self, pairs: Sequence[Pair], target: int) -> Iterator[float]:
        """People rewrite about as freely as a teacher, so they are checked as one."""
        for start in range(0, len(pairs), BATCH):
            attempts = [self.attempt(own)._replace(is_teachers=True) for own in pairs[start : start + BATCH]]
            yield from (check.odds for check in Checker(self._encoder, target, None).check(attempts))

    def _at_a_glance(self, pair: Pair) -> Pair:
        """With no reason yet, if only the checker can tell."""
        source, output = map(self._prose, (pair.source, pair.output))
        old, new = map(self._language.tokenize, (source, output))
        if source == output:
            return pair.dropped("unchanged")
        if max(len(old), len(new)) > MOST_WORDS:
            return pair.dropped("too long")
        if pair.origin == USER:
            return pair._replace(reason="given")
        if not has_word([token.word for token in new]) or max(len(old), len(new)) > _MOST_STRETCH * min(
            len(old), len(new)
        ) + (4 if len(new) > len(old) else 1):
            return pair.dropped("of another length")
        if self._facts(source) != self._facts(output):
            return pair.dropped("with another number or address")
        return pair.dropped("held out") if touches(pair[:2], self._held_out, self._language) else pair

    def _facts(self, text: str) -> list[str]:
        return [
            text[token.start : token.end].lower()
            for token in self._language.tokenize(text)
            if (token.locked and any(map(str.isalnum, token.word))) or self._language.is_number(token.word)
        ]

    def attempt(self, pair: Pair) -> Attempt:
        source, output = map(self._prose, (pair.source, pair.output))
        edits = diff(source, 0, len(source), output, self._language)
        before, after = (Wording.of(text, self._language.tokenize(text)) for text in (source, output))
        return Attempt(before, after, edits, 0.0, pair.doubt or 0.0)

    def _prose(self, text: str) -> str:
        return as_prose(text, self._language, cased=self._encoder.is_cased)


def _topped_up(finest: list[Pair], every: Sequence[Pair]) -> list[Pair]:
    lacking, chosen = max(math.ceil(_FEWEST_FINEST * len(every)) - len(finest), 0), set(finest)
    return finest + [own for own in every if own not in chosen][:lacking]


def _by_teacher_nll(pairs: Sequence[Pair], target: str) -> list[Pair]:
    """Where the checker cannot tell the styles, only this tells a teacher's good answers from its bad."""
    nlls = {
        row: pair.doubt
        for row, pair in enumerate(pairs)
        if (pair.origin, pair.target, pair.reason) == (TEACHER, target, "")
    }
    surest = sorted((row for row, nll in nlls.items() if nll is not None), key=lambda row: nlls[row] or 0)
    doubted, found = set(surest[math.ceil(_SUREST_SHARE * len(surest)) :]), list(pairs)
    for row in nlls:  # a server that gives no probabilities is taken on trust
        found[row] = (
            pairs[row].dropped("its maker doubts it")
            if row in doubted
            else pairs[row]._replace(reason="passed")
        )
    return found


def _fault(features: SentenceFeatures) -> str:
    if features.odds < _LEAST_ODDS or features.left > _MOST_LEFT:
        return "not in the style"
    if features.odds - features.source_odds < _LEAST_TURN:
        return "hardly turned"
    return "with new content" if features.added > _MOST_ADDED else ""
