"""Rewriting with the student: mask each passage, search, undo the masks, and rerank by style."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import torch
from torch import Tensor

from restyle.method import Candidate, Passage
from restyle.models.recast.encoding import Encoder
from restyle.models.recast.lattice import Beam
from restyle.models.recast.method import Decoding
from restyle.models.recast.model import Student
from restyle.models.recast.search import SearchProblem, search
from restyle.nn.classifier import AttentionClassifier
from restyle.rewriting.sentences.masking import Masker, is_unusual
from restyle.rewriting.sentences.postprocess import OutputToken, postprocess
from restyle.text.tokens import Token
from restyle.text.wording import Wording
from restyle.text.words import DEFAULT_STRENGTH

_BOLDNESS = 2.0  # nats against any of the source's tokens, for each unit of strength over the default
_FREE_LOG_ODDS, _MAX_LOG_ODDS = 0.7, 3.0
_WIDER = 2.5  # the margin, at a second attempt
_SHORTEST_STEM, _LONGEST_WORD = 4, 40  # characters


@dataclass(frozen=True)
class Recast:
    student: Student
    style_classifier: AttentionClassifier
    encoder: Encoder
    masker: Masker
    shortlist: Sequence[int]
    style_weights: Tensor  # [tokens, styles], the log of how often each style uses each
    ordinary: frozenset[str]  # words that the pairs write with a capital, though they are no names
    decoding: Decoding
    evidence: Callable[[Passage, str], tuple[str, ...]] = lambda *_: ()
    long_sentences: bool = False

    def style_logits(self, sentences: Sequence[Wording]) -> Tensor:
        return self._logits([self.masker.plainly(sentence.text) for sentence in sentences])

    def rewrite(self, passages: Sequence[Passage], strength: float) -> list[list[Candidate]]:
        found = self._attempt(passages, strength, self._is_hard_to_copy, self.decoding.margin)
        # It may have rewritten a name or a word in `keep`, which it cannot if it sees none of them.
        # Or it found a copy so likely that all else was given up.
        again = [row for row, candidates in enumerate(found) if not candidates]
        retried = self._attempt(
            [passages[row] for row in again],
            strength,
            lambda text, token: token.locked or self._is_hard_to_copy(text, token),
            _WIDER * self.decoding.margin,
        )
        for row, candidates in zip(again, retried, strict=True):
            found[row] = candidates
        return found

    def _attempt(
        self, passages: Sequence[Passage], strength: float, hides: Callable[[str, Token], bool], margin: float
    ) -> list[list[Candidate]]:
        if not passages:
            return []
        decoding = self.decoding
        masked = [
            self.masker.mask(passage.text, passage.tokens, partial(hides, passage.text))
            for passage in passages
        ]
        problems = self._problems(passages, [source.text for source in masked], strength)
        found = search(self.student, self.shortlist, problems, Beam(decoding.beam, margin))
        decode = partial(self.encoder.tokenizer.decode, clean_up_tokenization_spaces=False)
        texts = [decode(list(hypothesis.tokens)).strip() for beam in found for hypothesis in beam]
        outputs = iter(zip(texts, self._logits(texts).log_softmax(1).tolist(), strict=True))

        n_best = []
        for passage, source, hypotheses in zip(passages, masked, found, strict=True):
            ranked = []
            for (score, _), (text, styles) in zip(hypotheses, outputs, strict=False):
                if candidate := postprocess(passage, source, text, self.masker, self._is_made_up):
                    merit = score + decoding.style * 2 * strength * styles[passage.target]
                    candidate = candidate._replace(steps=("rewritten as a whole",), nll=round(-score, 2))
                    ranked.append((round(merit, 3), candidate))
            distinct: dict[str, Candidate] = {}
            for _, candidate in sorted(ranked, key=lambda scored: -scored[0]):
                distinct.setdefault(candidate.text, candidate)
            # It seldom knows better than the checker when to leave a sentence alone.
            if strength:
                distinct.pop(passage.text, None)
            n_best.append([c._replace(evidence=self.evidence(passage, c.text)) for c in distinct.values()])
        return n_best

    def _problems(
        self, passages: Sequence[Passage], texts: Sequence[str], strength: float
    ) -> list[SearchProblem]:
        """A student copies too much, so the source's words are penalised, the more as they show its style."""
        sources = self.encoder.sources(texts, [passage.target for passage in passages])
        steer, boldness = 2 * strength * self.decoding.steer, _BOLDNESS * max(strength - DEFAULT_STRENGTH, 0)
        problems = []
        for passage, source, tokens in zip(
            passages, sources, self.encoder.copyable_tokens(texts), strict=True
        ):
            weights = self.style_weights[list(tokens)]
            log_odds = weights[:, passage.pieces[0].source] - weights[:, passage.target]
            penalties = steer * (log_odds - _FREE_LOG_ODDS).clamp(0, _MAX_LOG_ODDS) + boldness
            problems.append(SearchProblem(source, dict(zip(tokens, penalties.tolist(), strict=True))))
        return problems

    def _logits(self, texts: Sequence[str]) -> Tensor:
        if not texts:
            return torch.empty(0, self.style_classifier.output.out_features)
        sentences = self.encoder.bare([f" {text}" for text in texts])
        return self.style_classifier.logits([ids or [0] for ids in sentences]).cpu()

    def _is_hard_to_copy(self, text: str, token: Token) -> bool:
        spelling = text[token.start : token.end]
        if is_unusual(text, token) or len(spelling) > _LONGEST_WORD or not spelling.isprintable():
            return True
        return (
            not spelling.isascii() and self.encoder.tokenizer.unk_token_id in self.encoder.bare([spelling])[0]
        )

    def _is_made_up(self, token: OutputToken, opens: bool) -> bool:
        """Whether a word that the passage lacks is a name, or is put together from pieces of its words."""
        word = token.word
        if not word[0].isalpha() or word in self.masker.language.always_capital or word in self.ordinary:
            return "\ufffd" in word
        lower, upper = self.encoder.bare([f" {word}", f" {word.capitalize()}"])
        if not self._listed.issuperset(lower[1:]):
            return True
        # A tokenizer spells a word in the fewest tokens as it is usually written: `Vegas`, but `tasty`.
        is_name = len(upper) < len(lower) and not self._is_prefixed(upper)
        return is_name or (token.spelling[0].isupper() and not opens)

    def _is_prefixed(self, tokens: Sequence[int]) -> bool:
        """As `Un friendly` is, which is shorter than `unf riend ly` only by chance."""
        stem = self.encoder.tokenizer.decode(tokens[1:])
        return len(stem) >= _SHORTEST_STEM and len(self.encoder.bare([f" {stem}"])[0]) == 1

    @cached_property
    def _listed(self) -> frozenset[int]:
        return frozenset(self.shortlist)
