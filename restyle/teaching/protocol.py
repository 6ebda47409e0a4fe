"""What is asked of a teacher, wherever it runs. Imports no torch."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from restyle.teaching.prompts import Prompt


class Answer(NamedTuple):
    sentence: str
    text: str  # empty if it refused
    ended: bool  # False if it was cut off
    doubt: float | None  # minus the log of its probability, which not every server gives
    seconds: float | None = None  # of this CPU, or of waiting for a server


class Teacher(Protocol):
    def identity(self, prompt: Prompt) -> list[object]:
        """All that an answer depends on, besides its sentence."""

    def estimate(self, questions: dict[Prompt, list[str]]) -> str:
        """What they will cost, to follow "which will take". It may refuse so many."""

    def answers(self, prompt: Prompt, sentences: Sequence[str]) -> Iterator[list[Answer]]:
        """A batch at a time, in any order."""
