"""A style file's prompts for a local teacher: a shared opening, and then one question."""

from typing import NamedTuple

from restyle.distillation.prompts import Prompt, one_line, shots
from restyle.distillation.questions import Question

_ROLE = "You are a careful copy editor."


class Template(NamedTuple):
    opening: str
    labels: tuple[str, str]  # of a text and of its rewrite
    is_chat: bool = False  # a request by the model's chat template, and not text to go on with
    biases: tuple[float, ...] = (0.0,)  # nats for each token that copies; there is a reply for each
    reply: str = ""  # if given, a question has a rewrite to judge, and only its first token's NLL is wanted

    @property
    def label(self) -> str:
        """How the reply is begun."""
        return f"{self.labels[1]}:" if self.labels[1] and not self.reply else ""

    def text(self, asked: str) -> str:
        return f"{self._request(asked)}\n{self.label}"

    def messages(self, asked: str) -> list[dict[str, str]]:
        """A template's own system message may tell the date, with which the answers would change."""
        return [{"role": "system", "content": _ROLE}, {"role": "user", "content": self._request(asked)}]

    def _request(self, asked: str) -> str:
        question = Question.decoded(asked)
        # A chat gets no context, so that some answer is sure to have none of it.
        lines = [*question.notes(context=not self.is_chat), f"{self.labels[0]}: {question.sentence}"]
        lines += [f"{self.labels[1]}: {question.rewrite}"] if self.reply else []
        return self.opening + shots(question.examples, self.labels) + "\n".join(map(one_line, lines))


AnyPrompt = Prompt | Template
