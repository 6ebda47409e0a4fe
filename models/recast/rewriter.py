"""Rewriting with the student. A copy is its likeliest single reply, so a candidate may pay for copying."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from torch import Tensor

from restyle.method import Candidate, Passage
from restyle.models.recast.completion import complete, copy_nll, request_for
from restyle.models.recast.method import Decoding
from restyle.models.recast.model import MOST_TOKENS
from restyle.models.recast.prompting import Encoder
from restyle.nn.causal.decoder import Completion, Decoder
from restyle.quality.encoder import SentenceEncoder
from restyle.rewriting.sentences.adapter import Direction, Generating
from restyle.rewriting.sentences.masking import Masker
from restyle.text.wording import Wording
from restyle.text.words import DEFAULT_STRENGTH

_STRENGTH = 4.0  # nats against copying, for each unit of strength over the default
_SECOND_TRY = 4  # candidates, at the least


@dataclass
class Recast:
    decoder_for: Callable[[int], Decoder]  # by the target style
    encoder: Encoder
    masker: Masker
    classifier: SentenceEncoder
    decoding: Decoding
    evidence: Callable[[Passage, str], tuple[str, ...]]
    long_sentences: bool = False

    def style_logits(self, sentences: Sequence[Wording]) -> Tensor:
        return self.classifier.style_logits(sentences)

    def rewrite(self, passages: Sequence[Passage], strength: float) -> list[list[Candidate]]:
        beam, first = self.decoding.beam, _STRENGTH * (DEFAULT_STRENGTH - strength)
        # Where a copy may be chosen, the student would write it too often.
        steps = [*((1, 0) if _are_free(passages) else (0, 1)), *range(2, max(beam, _SECOND_TRY))]
        biases = [first - self.decoding.boldness * step for step in steps]
        found = self._attempt(passages, biases[:beam], strength, hides_locked=False)
        # It may have rewritten a name or a word in `keep`, which it cannot if it sees none of them.
        # Or it was too timid: it left a forbidden term, or gave a copy, which the checker does not want.
        again = [row for row, passage in enumerate(passages) if not any(map(passage.allows, found[row]))]
        retried = self._attempt([passages[row] for row in again], biases, strength, hides_locked=True)
        for row, candidates in zip(again, retried, strict=True):
            found[row] += candidates
        return found

    def _attempt(
        self, passages: Sequence[Passage], biases: Sequence[float], strength: float, *, hides_locked: bool
    ) -> list[list[Candidate]]:
        # The estimator decides when a free passage is left alone, by how likely a copy is.
        is_free = _are_free(passages)
        write = partial(self._write, [*biases, math.inf] if is_free else biases)
        found = Generating(write, self.masker, None, hides_locked=hides_locked).rewrite(passages, strength)
        return [
            self._with_evidence(passage, candidates if is_free else _edited(candidates, passage, strength))
            for passage, candidates in zip(passages, found, strict=True)
        ]

    def _with_evidence(self, passage: Passage, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Several biases often write one text, which is looked up once."""
        evidence = {text: self.evidence(passage, text) for text in {c.text for c in candidates}}
        return [candidate._replace(evidence=evidence[candidate.text]) for candidate in candidates]

    def _write(
        self, biases: Sequence[float], direction: Direction, texts: Sequence[str]
    ) -> list[list[Candidate]]:
        encoder, target = self.encoder, direction.target
        requests = {
            text: request_for(encoder.start(ids, target), [*ids, encoder.stop], writable)
            for text, ids, writable in zip(
                texts, encoder.bare(texts), encoder.copyable_tokens(texts), strict=True
            )
            if len(ids) <= MOST_TOKENS
        }
        completed = complete(self.decoder_for(target), list(requests.values()), biases)
        found = dict(zip(requests, completed, strict=True))
        return [self._candidates(found[text], biases) if text in found else [] for text in texts]

    def _candidates(self, completions: Sequence[Completion], biases: Sequence[float]) -> list[Candidate]:
        of_copy = round(copy_nll(completions[-1]), 2) if math.isinf(biases[-1]) else None
        steps, text = ("rewritten as a whole",), self.encoder.text
        return [
            Candidate(text(completion.tokens), steps, nll=round(completion.nll, 2), copy_nll=of_copy)
            for completion, bias in zip(completions, biases, strict=True)
            if completion.ended and not math.isinf(bias)
        ]


def _are_free(passages: Sequence[Passage]) -> bool:
    return any(passage.is_free for passage in passages)


def _edited(candidates: Sequence[Candidate], passage: Passage, strength: float) -> list[Candidate]:
    """Each once. It seldom knows better than the checker when to leave a sentence alone."""
    distinct = {candidate.text: candidate for candidate in candidates}
    return [candidate for text, candidate in distinct.items() if text != passage.text or not strength]
