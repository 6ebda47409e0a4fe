"""Which pairs to train on. A student is no better than its pairs, so an uncertain one is dropped."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch

from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.pairs import HELD_OUT, MOST_WORDS, TEACHER, USER, VOUCHED, Pair
from restyle.limits import BATCH
from restyle.method import Candidate
from restyle.nn.batching import batched
from restyle.quality.checker import Checker
from restyle.quality.encoder import SentenceEncoder
from restyle.quality.features import Attempt, SentenceFeatures
from restyle.rewriting.constraints import keeps_facts
from restyle.text.diffs import diff
from restyle.text.fingerprints import touches
from restyle.text.languages.neutral import Language
from restyle.text.prose import as_prose
from restyle.text.wording import Wording
from restyle.text.words import has_word

# Set on blind readings of a teacher's answers. The first three are log-odds.
_LEAST_ODDS, _LEAST_TURN, _MOST_LEFT = 1.0, 2.0, 2.4
_MOST_ADDED = 2.0  # new words that are rare and show no style
_LIKELIEST_SHARE = 0.7  # of a teacher's answers
_MOST_STRETCH = 2.0  # of the length, either way


class PairFilter:
    def __init__(self, checker: Path, held_out: Path, styles: Sequence[str], language: Language) -> None:
        self._encoder = SentenceEncoder(checker, torch.device("cpu"))
        self._styles, self._language = styles, language
        self._held_out = set(read_table(held_out, HELD_OUT)["fingerprint"].to_pylist())

    def filtered(self, pairs: Sequence[Pair]) -> list[Pair]:
        """The same pairs, each kept or dropped, with the reason. The user's own are taken on trust."""
        found = [self._by_rules(pair) if pair.kept else pair for pair in pairs]
        for target, style in enumerate(self._styles):
            if not self._encoder.knows_styles:
                found = _by_teacher_nll(found, style)
            rows = [row for row, pair in enumerate(found) if pair.target == style and not pair.reason]
            for row, features in zip(rows, self._features([found[row] for row in rows], target), strict=True):
                fault = _fault(features)
                found[row] = found[row].dropped(fault) if fault else found[row]._replace(reason="passed")
        return found

    def _features(self, pairs: Sequence[Pair], target: int) -> Iterator[SentenceFeatures]:
        """With a new checker for each batch, since one keeps all that it has encoded."""
        for batch in batched(pairs, BATCH):
            checker = Checker(self._encoder, self._language, target, None)
            yield from checker.sentence_features(list(map(self.attempt, batch)))

    def _by_rules(self, pair: Pair) -> Pair:
        """A pair that passes has no reason yet, and is left to the checker."""
        source, output = map(self._prose, (pair.source, pair.output))
        old, new = map(self._language.words, (source, output))
        is_trusted = pair.origin == USER or pair.reason == VOUCHED
        if source == output and not is_trusted:
            return pair.dropped("unchanged")
        if max(len(old), len(new)) > MOST_WORDS:
            return pair.dropped("too long")
        if pair.origin == USER:
            return pair._replace(reason="given")
        if not is_trusted and (not has_word(new) or _is_stretched(len(old), len(new))):
            return pair.dropped("of another length")
        if not is_trusted and not keeps_facts(source, output, self._language):
            return pair.dropped("with another number or address")
        return pair.dropped("held out") if touches(pair[:2], self._held_out, self._language) else pair

    def attempt(self, pair: Pair) -> Attempt:
        source, output = map(self._prose, (pair.source, pair.output))
        edits = diff(source, 0, len(source), output, self._language)
        before, after = (Wording.of(text, self._language.tokenize(text)) for text in (source, output))
        return Attempt(before, after, edits, 0.0, Candidate(output, nll=pair.doubt or 0.0))

    def _prose(self, text: str) -> str:
        return as_prose(text, self._language, cased=self._encoder.is_cased)


def _is_stretched(old: int, new: int) -> bool:
    """By the two lengths. A short sentence may gain a few words more."""
    return max(old, new) > _MOST_STRETCH * min(old, new) + (4 if new > old else 1)


def _by_teacher_nll(pairs: Sequence[Pair], target: str) -> list[Pair]:
    """Where the checker cannot tell the styles, only their NLL tells a teacher's good answers from bad."""
    rows = [row for row, p in enumerate(pairs) if (p.origin, p.target, p.reason) == (TEACHER, target, "")]
    # A server that gives no probabilities is taken on trust.
    likeliest = sorted((nll, row) for row in rows if (nll := pairs[row].doubt) is not None)
    found = list(pairs)
    for row in rows:
        found[row] = pairs[row]._replace(reason="passed")
    for _, row in likeliest[math.ceil(_LIKELIEST_SHARE * len(likeliest)) :]:
        found[row] = pairs[row].dropped("its maker doubts it")
    return found


def _fault(features: SentenceFeatures) -> str:
    if features.odds < _LEAST_ODDS or features.left > _MOST_LEFT:
        return "not in the style"
    if features.odds - features.source_odds < _LEAST_TURN:
        return "hardly turned"
    return "with new content" if features.added > _MOST_ADDED else ""
