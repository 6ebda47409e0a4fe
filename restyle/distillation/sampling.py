"""A request's default sampling fields, and how they change for a model that turns out to reason."""

from dataclasses import dataclass, replace

from pydantic import JsonValue

from restyle.distillation.protocol import Fault
from restyle.distillation.replies import Reply

_REASONING_TOKENS = 3000


@dataclass(frozen=True)
class Sampling:
    limit_field: str = "max_tokens"
    reasoning_tokens: int = 0
    temperature: int | None = 0
    reasoning_effort: str | None = None

    def fields(self, sentence: str) -> dict[str, JsonValue]:
        return {
            self.limit_field: len(sentence.encode()) // 2 + 24 + self.reasoning_tokens,
            "temperature": self.temperature,
            "reasoning_effort": self.reasoning_effort,
        }

    def after(self, reply: Reply) -> "Sampling":
        """What to try next, which is the same if nothing is left to try. No step is ever undone."""
        with_room = replace(self, reasoning_tokens=_REASONING_TOKENS)
        if reply.fault is Fault.ERROR and reply.status in (400, 422):
            if reply.param == "max_tokens":
                return replace(with_room, limit_field="max_completion_tokens")
            if reply.param == "temperature":
                return replace(self, temperature=None)
            if self.reasoning_effort:
                return replace(with_room, reasoning_effort=None)
        elif reply.has_reasoned:  # and so never came to its answer
            has_tried = self.reasoning_effort or self.reasoning_tokens
            return with_room if has_tried else replace(self, reasoning_effort="none")
        return self
