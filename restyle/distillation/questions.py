"""A sentence for the teacher, with what it should know about this one alone. As text, it keys the cache."""

import json
from typing import NamedTuple, Self

_MARK = "\x1e"  # no sentence has one, since it counts as a line break


class Question(NamedTuple):
    sentence: str
    context: str = ""  # the sentence before it
    avoid: tuple[str, ...] = ()  # its forbidden terms
    examples: tuple[tuple[str, str], ...] = ()  # like it, and not among the prompt's own
    rewrite: str = ""  # of it, if that is to be judged

    def encoded(self) -> str:
        return f"{json.dumps(self[1:])}{_MARK}{self.sentence}" if any(self[1:]) else self.sentence

    @classmethod
    def decoded(cls, text: str) -> Self:
        notes, _, sentence = text.rpartition(_MARK)
        return cls(sentence, *json.loads(notes)) if notes else cls(sentence)

    def notes(self, *, context: bool = True) -> list[str]:
        quoted = ", ".join(f'"{term}"' for term in self.avoid)
        before = [f'The next text follows "{self.context}"'] if context and self.context else []
        return before + ([f"Rewrite the next text without {quoted}."] if self.avoid else [])
