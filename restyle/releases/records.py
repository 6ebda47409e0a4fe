"""The stored formats: a release's `release.json` and the folder's `history.json`."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, Field, ValidationError

from restyle.errors import RestyleError
from restyle.rewriting.folder import read_manifest
from restyle.storage.disk import read_json
from restyle.workspace import layout

FORMAT = 1

HISTORY = "history.json"

Scores = dict[str, float | None]


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


class Verdict(BaseModel):
    """What the gate measured, in per cent, and why it refuses the candidate, if it does."""

    reasons: list[str]
    rows: int
    judge_accuracy: float | None  # None if nothing could check the judge
    candidate: Scores | None = None
    live: Scores | None = None
    p: float | None = None


class Event(BaseModel):
    time: datetime = Field(default_factory=_now)
    action: Literal["released", "refused", "rolled back"]
    release: int | None = None  # the one that became live
    previous: int | None  # the one that was live before
    model: str  # the checksum in the model's manifest
    data_hash: str
    trial: str | None = None  # a hash of all that the verdict depended on
    verdict: Verdict | None = None


class _Stored(BaseModel):
    format: int = FORMAT

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            raw = read_json(path)
            if raw["format"] > FORMAT:
                raise RestyleError(f"{path} has format {raw['format']}, which needs a newer restyle")
            return cls.model_validate(raw)
        except (ValidationError, ValueError, KeyError, TypeError) as error:
            raise RestyleError(f"{path} is damaged; restore it from a backup") from error

    def write(self, path: Path) -> None:
        path.write_text(self.model_dump_json(indent=2) + "\n", encoding="utf-8")


class History(_Stored):
    events: list[Event] = []


class Release(_Stored):
    number: int
    time: datetime
    previous: int | None  # where a rollback leads
    system: str
    model: str
    data_hash: str
    settings: dict[str, Any]
    verdict: Verdict


def refusal_of(model: Path) -> str | None:
    """Why the gate refused the model in this folder, if that was its last word on it.

    The history is that of the workspace that holds the folder or, for a copy kept elsewhere, the current one.
    """
    with suppress(
        RestyleError, OSError
    ):  # whoever loads a damaged model says so; `doctor` covers the history
        checksum = read_manifest(model).checksum
        histories = (root / layout.RELEASES / HISTORY for root in (*model.resolve().parents, Path()))
        for history in filter(Path.is_file, histories):
            for event in reversed(History.read(history).events):
                if event.model == checksum and event.verdict:
                    return "; ".join(event.verdict.reasons) or None
    return None
