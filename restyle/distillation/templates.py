"""A style file's prompts for a local teacher: a shared opening, and then one question."""

from typing import NamedTuple

from restyle.distillation.prompts import Prompt, one_line, shots
from restyle.distillation.questions import Question

_ROLE = "You are a careful copy editor."


class Template(NamedTuple):
    opening: str
    labels: tuple[str, str]  # of a text and of its rewrite
    is_chat: bool = False  # a request by the model's chat template, and not text to go on with
    copy_bonus: float = 0.0  # in nats

    @property
    def label(self) -> str:
        """How the reply is begun."""
        return self.labels[1] and f"{self.labels[1]}:"

    def text(self, asked: str) -> str:
        return f"{self._request(asked)}\n{self.label}"

    def messages(self, asked: str) -> list[dict[str, str]]:
        """A template's own system message may tell the date, with which the answers would change."""
        return [{"role": "system", "content": _ROLE}, {"role": "user", "content": self._request(asked)}]

    def _request(self, asked: str) -> str:
        question = Question.decoded(asked)
        lines = map(one_line, [*question.notes, f"{self.labels[0]}: {question.sentence}"])
        return self.opening + shots(question.examples, self.labels) + "\n".join(lines)


AnyPrompt = Prompt | Template
