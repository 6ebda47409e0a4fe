"""What is asked of a teacher, wherever it runs. Imports no torch."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple, Protocol

from restyle.distillation.prompts import Prompt
from restyle.distillation.templates import AnyPrompt


class Fault(StrEnum):
    """Why a server's reply has no text to use."""

    REFUSED = "refused"
    TOO_LONG = "too long for the model's context"
    EMPTY = "empty"
    CUT_OFF = "cut off"  # at the limit on tokens, as it would be again
    BROKEN_OFF = "broken off"  # by the server, which may do better next time
    MALFORMED = "malformed"
    ERROR = "error"


class Variant(NamedTuple):
    """What a local teacher wrote under one of its prompt's further biases."""

    text: str
    ended: bool
    nll: float


class Answer(NamedTuple):
    sentence: str
    text: str  # empty if it refused
    ended: bool  # False if it was cut off
    nll: float | None  # its negative log-likelihood, which not every server gives
    seconds: float | None = None  # of this CPU, or of waiting for a server
    fault: Fault | None = None  # from a server; it is not stored
    variants: tuple[Variant, ...] = ()

    def each(self) -> list["Answer"]:
        """Itself and its variants, as answers."""
        return [self, *(Answer(self.sentence, *variant) for variant in self.variants)]


class Chat(Protocol):
    """All that a server needs of a prompt."""

    def messages(self, asked: str) -> list[dict[str, str]]: ...


class Teacher(Protocol):
    def identity(self, prompt: AnyPrompt) -> list[object]:
        """All that an answer depends on, besides its sentence."""

    def estimate(self, questions: dict[Prompt, list[str]]) -> str:
        """What they will cost, to follow "which will take". It may refuse so many."""

    def answers(self, prompt: AnyPrompt, sentences: Sequence[str]) -> Iterator[list[Answer]]:
        """A batch at a time, in any order."""
