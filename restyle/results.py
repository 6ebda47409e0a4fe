"""What a model answers with. Imports no torch."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

MAX_CHARACTERS = 100_000

Status = Literal["changed", "already", "failed"]
Problem = Literal["style", "fluency", "meaning", "neutral", "unfamiliar"]


@dataclass(frozen=True, slots=True)
class Edit:
    """`source[start:end]`, which is `old`, becomes `new`. Either may be empty."""

    start: int
    end: int
    old: str
    new: str
    evidence: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Rewrite:
    """`text` is `source` with `edits` applied. `confidence` is the chance that its style is `target`.

    `quality` is the chance that a reader accepts it, and `problems` say why it failed, given a checker.
    """

    source: str
    text: str
    target: str
    status: Status
    confidence: float
    edits: tuple[Edit, ...] = ()
    steps: tuple[str, ...] = ()
    quality: float | None = None
    problems: tuple[Problem, ...] = ()
    system: str | None = None  # in a cascade, the costliest that wrote any of it

    def to_dict(self) -> dict[str, Any]:
        """The JSON object that the command line and the server give."""
        return {
            "source": self.source,
            "text": self.text,
            "target": self.target,
            "status": self.status,
            "confidence": self.confidence,
            "edits": [
                {"start": e.start, "end": e.end, "old": e.old, "new": e.new, "evidence": list(e.evidence)}
                for e in self.edits
            ],
            "steps": list(self.steps),
            "quality": self.quality,
            "problems": list(self.problems),
            "system": self.system,
        }

    @classmethod
    def from_dict(cls, value: Mapping[str, Any]) -> Self:
        edits = tuple(Edit(**{**edit, "evidence": tuple(edit["evidence"])}) for edit in value["edits"])
        return cls(
            **{
                **value,
                "edits": edits,
                "steps": tuple(value["steps"]),
                "problems": tuple(value.get("problems", ())),
            }
        )


def edited(source: str, edits: Iterable[Edit]) -> str:
    parts, position = [], 0
    for edit in edits:
        parts += [source[position : edit.start], edit.new]
        position = edit.end
    return "".join([*parts, source[position:]])
