"""The teacher itself, as a system. Its weights are not in the folder."""

import logging
import math
import os
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from restyle.artifacts import layout
from restyle.artifacts.disk import read_json
from restyle.distillation.allowance import Allowance, AllowanceSpent
from restyle.distillation.naming import FOR_A_STYLE_FILE
from restyle.distillation.protocol import Answer, Teacher
from restyle.distillation.questions import Question
from restyle.distillation.reply_filter import reply_fault
from restyle.distillation.scoring import ask, is_scoring
from restyle.distillation.settings import ENDPOINT, MODEL, Requests, TeacherConfig
from restyle.distillation.spec import TeacherSpec, read_teacher_spec
from restyle.distillation.style_prompts import StylePrompts
from restyle.distillation.templates import AnyPrompt, Template
from restyle.errors import RestyleError, Unavailable
from restyle.method import Candidate, Passage
from restyle.models.prompted.method import Decoding
from restyle.quality.encoder import SentenceEncoder
from restyle.rewriting.folder import read_guide
from restyle.rewriting.sentences.adapter import Direction, Generating
from restyle.rewriting.sentences.files import CHECKER, MASKER, STYLES
from restyle.rewriting.sentences.masking import Masker
from restyle.styles.guide import StyleGuide
from restyle.text.languages import language_named
from restyle.text.styles import ORIGINAL
from restyle.text.wording import Wording

logger = logging.getLogger(__name__)


def load(folder: Path, decoding: Decoding, device: torch.device) -> "Prompted":
    spec, styles = read_teacher_spec(folder / layout.PROMPTS.name), read_json(folder / STYLES)
    masker, encoder = Masker.from_dict(read_json(folder / MASKER)), SentenceEncoder(folder / CHECKER, device)
    return Prompted(spec, spec.teacher(device), styles, masker, encoder, read_guide(folder))


def load_style(
    guide: StyleGuide, device: torch.device, model: str | None, endpoint: str | None
) -> "Prompted":
    """A workspace's endpoint does not count here: only one that is named with its model."""
    model, endpoint = model or os.environ.get(MODEL), endpoint or os.environ.get(ENDPOINT)
    if endpoint and not model:
        raise RestyleError(f"an endpoint needs --teacher or {MODEL}, the name by which it knows its model")
    spec = TeacherSpec(model or TeacherConfig().model, Requests() if endpoint else None, {})
    return of_style(guide, spec, spec.teacher(device, endpoint, FOR_A_STYLE_FILE))


def of_style(guide: StyleGuide, spec: TeacherSpec, teacher: Teacher) -> "Prompted":
    masker = Masker(language_named(guide.language), cased=True, tokenised=False)
    return Prompted(spec, teacher, [ORIGINAL, guide.name], masker, None, guide)


class Prompted:
    """With a style file it has several prompts, and otherwise one for each direction."""

    long_sentences = False

    def __init__(
        self,
        spec: TeacherSpec,
        teacher: Teacher,
        styles: Sequence[str],
        masker: Masker,
        encoder: SentenceEncoder | None,
        guide: StyleGuide | None,
    ) -> None:
        self._spec, self._teacher, self._styles = spec, teacher, styles
        self._allowance: Allowance | None = getattr(teacher, "allowance", None)  # only a served one's
        self._style = guide and StylePrompts(guide)
        masker = masker._replace(cased=True) if guide else masker
        self._generating = Generating(self._write, masker, encoder, asked=self._asked)
        self._reply_fault = partial(reply_fault, language=masker.language)
        self._is_down = False

    def style_logits(self, sentences: Sequence[Wording]) -> Tensor:
        return self._generating.style_logits(sentences)

    def rewrite(self, passages: Sequence[Passage], strength: float) -> list[list[Candidate]]:
        return self._generating.rewrite(passages, strength)

    def admit(self, sentences: Iterable[object]) -> None:
        if self._allowance and not is_scoring():  # there, known answers are free and new ones are kept
            self._allowance.admit(sentences)

    def outage(self) -> str | None:
        if self._allowance and (outage := self._allowance.outage()):
            return outage
        return "the teacher failed when it was last asked" if self._is_down else None

    def _asked(self, passage: Passage, text: str) -> str:
        return self._style.question(text, passage.context).encoded() if self._style else text

    def _prompts(self, direction: Direction) -> Sequence[AnyPrompt]:
        if not self._style:
            return [self._spec.prompts[self._styles[direction.source], self._styles[direction.target]]]
        return [self._style.served()] if self._spec.requests else self._style.local()

    def _write(self, direction: Direction, sentences: Sequence[str]) -> list[list[Candidate]]:
        found: dict[str, list[Candidate]] = {sentence: [] for sentence in sentences}
        try:
            for prompt in self._prompts(direction):
                for answer in ask(self._teacher, prompt, list(found), self._reply_fault):
                    found[answer.sentence] += self._candidates(answer)
            if self._style and not self._spec.requests:
                found = self._proofread(self._style.proofreading(), found)
        except AllowanceSpent as error:  # retries took the last of it, and what was paid for is still given
            logger.warning("some sentences are left as they were, since %s", error)
        except Unavailable:
            self._is_down = True
            raise
        else:
            self._is_down = False
        return [found[sentence] for sentence in sentences]

    def _candidates(self, answer: Answer) -> list[Candidate]:
        """An answer's last variant, if it has any, is the copy that it was made to write."""
        answers, steps = answer.each(), (f"rewritten by {self._spec.model}",)
        copy_nll = answers.pop().nll if answer.variants else None
        return [
            Candidate(each.text, steps, nll=each.nll, is_teachers=True, copy_nll=copy_nll)
            for each in answers
            if not self._reply_fault(each)
        ]

    def _proofread(self, prompt: Template, found: dict[str, list[Candidate]]) -> dict[str, list[Candidate]]:
        def question(asked: str, candidate: Candidate) -> str:
            sentence = Question.decoded(asked).sentence
            return Question(sentence, rewrite=candidate.text).encoded() if candidate.text != sentence else ""

        questions = {question(asked, candidate) for asked in found for candidate in found[asked]} - {""}
        odds = {
            answer.sentence: round(math.log(math.expm1(min(answer.nll, 20) + 0.005)), 2)  # against No
            for answer in ask(self._teacher, prompt, sorted(questions), lambda _: "")
            if answer.nll is not None
        }
        return {
            asked: [candidate._replace(faithful=odds.get(question(asked, candidate))) for candidate in of_one]
            for asked, of_one in found.items()
        }
