"""A rewriter from any model that is given sentences and writes others."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from restyle.artifacts.disk import read_json
from restyle.method import Candidate, Passage
from restyle.quality.encoder import SentenceEncoder
from restyle.rewriting.sentences.files import CHECKER, MASKER
from restyle.rewriting.sentences.masking import Masked, Masker, is_unusual
from restyle.rewriting.sentences.postprocess import postprocess
from restyle.rewriting.sentences.spelling import OutputToken
from restyle.text.protection import LONE_MARK
from restyle.text.tokens import Token
from restyle.text.wording import Wording

_LONGEST, _LONGEST_WORD = 1000, 40  # characters of a masked sentence, and of a word that is shown
_HALF_A_CHARACTER = "\ufffd"  # what a tokenizer of bytes decodes one as


class Direction(NamedTuple):
    source: int
    target: int


# Each sentence's candidates, best first, as the model wrote them.
Writer = Callable[[Direction, Sequence[str]], Sequence[Sequence[Candidate]]]


@dataclass(frozen=True)
class Generating:
    """It has no classifier of its own, and so borrows the checker's. `strength` means nothing to it."""

    write: Writer
    masker: Masker
    encoder: SentenceEncoder | None  # a style file has no checker
    long_sentences: bool = False
    # What `write` is given for a passage, from its masked text.
    asked: Callable[[Passage, str], str] = lambda passage, text: text
    hides_locked: bool = False  # names, numbers and words to keep, which the model otherwise reads

    @classmethod
    def load(cls, write: Writer, folder: Path, device: torch.device) -> "Generating":
        return cls(
            write, Masker.from_dict(read_json(folder / MASKER)), SentenceEncoder(folder / CHECKER, device)
        )

    def style_logits(self, sentences: Sequence[Wording]) -> Tensor:
        assert self.encoder
        return self.encoder.style_logits(sentences)

    def rewrite(self, passages: Sequence[Passage], strength: float) -> list[list[Candidate]]:
        masked = [
            self.masker.mask(passage.text, passage.tokens, partial(self._is_hidden, passage))
            for passage in passages
        ]
        directions = [Direction(passage.pieces[0].source, passage.target) for passage in passages]
        found: list[list[Candidate]] = [[] for _ in passages]
        for direction in dict.fromkeys(directions):
            rows = [
                r
                for r, wanted in enumerate(directions)
                if wanted == direction and len(masked[r].text) <= _LONGEST
            ]
            texts = [self.asked(passages[row], masked[row].text) for row in rows]
            outputs = self.write(direction, texts) if rows else ()
            for row, candidates in zip(rows, outputs, strict=True):
                found[row] = list(self._postprocessed(passages[row], masked[row], candidates))
        return found

    def _postprocessed(
        self, passage: Passage, masked: Masked, candidates: Sequence[Candidate]
    ) -> Iterator[Candidate]:
        for candidate in candidates:
            if _HALF_A_CHARACTER in candidate.text and _HALF_A_CHARACTER not in masked.text:
                continue
            if cleaned := postprocess(passage, masked, candidate.text, self.masker, self._is_made_up):
                yield candidate._replace(text=cleaned.text, stretches=cleaned.stretches)

    def _is_made_up(self, token: OutputToken, opens: bool) -> bool:
        language = self.masker.language
        is_capital = token.spelling.istitle() and not opens and token.word not in language.always_capital
        return is_capital and language.capitals_mark_names

    def _is_hidden(self, passage: Passage, token: Token) -> bool:
        text, spelling = passage.text, passage.text[token.start : token.end]
        if passage.is_free and token.locked and LONE_MARK.match(text, token.start):
            return True
        is_hard_to_copy = (
            is_unusual(text, token) or len(spelling) > _LONGEST_WORD or not spelling.isprintable()
        )
        return is_hard_to_copy or (self.hides_locked and token.locked)
