"""The teacher itself, as a system. Its weights are not in the folder."""

import logging
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

import torch
from torch import Tensor

from restyle.artifacts import layout
from restyle.artifacts.disk import read_json
from restyle.distillation.allowance import Allowance, AllowanceSpent
from restyle.distillation.reply_filter import reply_fault
from restyle.distillation.scoring import ask, is_scoring
from restyle.distillation.spec import read_teacher_spec
from restyle.errors import RestyleError, Unavailable
from restyle.method import Candidate, Passage
from restyle.models.prompted.method import Decoding
from restyle.rewriting.sentences.adapter import Direction, Generating
from restyle.rewriting.sentences.files import STYLES
from restyle.text.wording import Wording

logger = logging.getLogger(__name__)


def load(folder: Path, decoding: Decoding, device: torch.device) -> "Prompted":
    return Prompted(folder, device)


class Prompted:
    long_sentences = False

    def __init__(self, folder: Path, device: torch.device) -> None:
        self._spec, self._styles = read_teacher_spec(folder / layout.PROMPTS.name), read_json(folder / STYLES)
        self._teacher = self._spec.teacher(device)
        self._allowance: Allowance | None = getattr(self._teacher, "allowance", None)  # only a served one's
        self._generating = Generating.load(self._write, folder, device)
        self._reply_fault = partial(reply_fault, language=self._generating.masker.language)
        self._is_down = False

    def style_logits(self, sentences: Sequence[Wording]) -> Tensor:
        return self._generating.style_logits(sentences)

    def rewrite(self, passages: Sequence[Passage], strength: float) -> list[list[Candidate]]:
        return self._generating.rewrite(passages, strength)

    def admit(self, sentences: Iterable[object]) -> None:
        if self._allowance is None or is_scoring():  # there, known answers are free and new ones are kept
            return
        left = self._allowance.left()
        if any(True for _ in islice(sentences, left, None)):
            self._allowance.check()
            raise RestyleError(
                f"this job has more sentences than the {left:,} requests that are left of "
                "teacher.requests.most, so none was sent: give fewer, or raise that"
            )

    def outage(self) -> str | None:
        if self._allowance and not self._allowance.left():
            return "the teacher has had all the requests that teacher.requests.most allows in a day"
        return "the teacher failed when it was last asked" if self._is_down else None

    def _write(self, direction: Direction, sentences: Sequence[str]) -> list[list[Candidate]]:
        prompt = self._spec.prompts[self._styles[direction.source], self._styles[direction.target]]
        steps, usable = (f"rewritten by {self._spec.model}",), {}
        try:
            for answer in ask(self._teacher, prompt, list(dict.fromkeys(sentences)), self._reply_fault):
                if not self._reply_fault(answer):
                    usable[answer.sentence] = [
                        Candidate(answer.text, steps, nll=answer.nll, is_teachers=True)
                    ]
        except AllowanceSpent as error:  # retries took the last of it, and what was paid for is still given
            logger.warning("some sentences are left as they were, since %s", error)
        except Unavailable:
            self._is_down = True
            raise
        else:
            self._is_down = False
        return [usable.get(sentence, []) for sentence in sentences]
