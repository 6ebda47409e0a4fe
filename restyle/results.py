"""What a model answers with. Imports no torch."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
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
class Alternative:
    """One checked rewrite of the sentence `source[start:end]`. `edits` are of the whole source."""

    start: int
    end: int
    text: str
    quality: float
    chosen: bool
    edits: tuple[Edit, ...]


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
    # Not compared, so that a rewrite equals itself stored without them.
    alternatives: tuple[Alternative, ...] = field(default=(), compare=False, repr=False)

    def to_dict(self, *, alternatives: bool = False) -> dict[str, Any]:
        """The JSON object that the command line and the server give."""
        fields: dict[str, Any] = {
            "source": self.source,
            "text": self.text,
            "target": self.target,
            "status": self.status,
            "confidence": self.confidence,
            "edits": _edits_as_json(self.edits),
            "steps": list(self.steps),
            "quality": self.quality,
            "problems": list(self.problems),
            "system": self.system,
        }
        if alternatives:
            fields["alternatives"] = [
                {
                    "start": alternative.start,
                    "end": alternative.end,
                    "text": alternative.text,
                    "quality": alternative.quality,
                    "chosen": alternative.chosen,
                    "edits": _edits_as_json(alternative.edits),
                }
                for alternative in self.alternatives
            ]
        return fields

    @classmethod
    def from_dict(cls, value: Mapping[str, Any]) -> Self:
        alternatives = tuple(
            Alternative(**{**fields, "edits": _edits_from_json(fields["edits"])})
            for fields in value.get("alternatives", ())
        )
        return cls(
            **{
                **value,
                "edits": _edits_from_json(value["edits"]),
                "steps": tuple(value["steps"]),
                "problems": tuple(value.get("problems", ())),
                "alternatives": alternatives,
            }
        )


def edited(source: str, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
    """`source[start:end]` with the edits, which lie within it, applied."""
    parts, position = [], start
    for edit in edits:
        parts += [source[position : edit.start], edit.new]
        position = edit.end
    return "".join([*parts, source[position:end]])


def _edits_as_json(edits: Iterable[Edit]) -> list[dict[str, Any]]:
    return [
        {"start": e.start, "end": e.end, "old": e.old, "new": e.new, "evidence": list(e.evidence)}
        for e in edits
    ]


def _edits_from_json(edits: Iterable[Mapping[str, Any]]) -> tuple[Edit, ...]:
    return tuple(Edit(**{**edit, "evidence": tuple(edit["evidence"])}) for edit in edits)
