"""What a model answers with. Imports no torch."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self

MAX_CHARACTERS = 100_000

Status = Literal["changed", "already", "failed"]
Problem = Literal["style", "fluency", "meaning", "neutral", "unfamiliar", "term"]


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
        names = [name for name in self.__dataclass_fields__ if alternatives or name != "alternatives"]
        return {name: _as_json(getattr(self, name)) for name in names}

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


def _as_json(value: Any) -> Any:
    """`dataclasses.asdict` would leave tuples where JSON has lists."""
    if isinstance(value, Edit | Alternative):
        return {name: _as_json(getattr(value, name)) for name in value.__dataclass_fields__}
    return list(map(_as_json, value)) if isinstance(value, tuple | list) else value


def _edits_from_json(edits: Iterable[Mapping[str, Any]]) -> tuple[Edit, ...]:
    return tuple(Edit(**{**edit, "evidence": tuple(edit["evidence"])}) for edit in edits)
