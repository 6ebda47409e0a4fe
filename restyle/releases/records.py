"""The stored formats: a release's `release.json` and the folder's `history.json`."""

import hashlib
import json
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, Field

from restyle.artifacts import layout
from restyle.artifacts.disk import read_json
from restyle.errors import RestyleError
from restyle.rewriting.folder import read_manifest

FORMAT = 1

HISTORY = "history.json"
RECORD = "release.json"
SEEN = "seen.parquet"
REWRITES = "outputs.parquet"
GATE_CASES = "cases.parquet"
REPORTS = "reports"

Scores = dict[str, float | None]


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


class Damaged(RestyleError):
    """A record is not as it was written."""


class GateVerdict(BaseModel):
    """What the gate measured, in per cent, and why it refuses the candidate, if it does."""

    reasons: list[str]
    rows: int
    judge_accuracy: float | None  # None if nothing could check the judge
    candidate: Scores | None = None
    live: Scores | None = None
    p: float | None = None
    judges: str | None = None  # hashes: two verdicts' scores compare only if both are equal
    test_rows: str | None = None
    copied: float | None = None  # the acceptable share of a copy of the input
    verdicts: int = 0  # readers', which corrected the judges
    model_labelled: int = 0  # of those
    notes: list[str] = []  # what it could not tell, or let pass
    for_honesty: bool = False  # it does not beat a copy, and passed only as the live model overstates more


class Event(BaseModel):
    time: datetime = Field(default_factory=_now)
    action: Literal["released", "refused", "rolled back"]
    release: int | None = None  # the one that became live
    previous: int | None  # the one that was live before
    model: str  # the checksum in the model's manifest; empty if the data was refused before training
    data_hash: str
    trial: str | None = None  # a hash of all that the verdict depended on
    verdict: GateVerdict | None = None
    sentences: dict[str, int] | None = None  # in the data, by style
    accepted_loss: bool = False  # the data had lost rows, on purpose
    damage: str | None = None  # what was wrong with `previous`, if that is why a run rolled back
    system: str | None = None
    commit: str | None = None  # the workspace's, when the model was trained
    report: str | None = None  # its folder, from the history's


class _Stored(BaseModel):
    format: int = FORMAT

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            raw = read_json(path)
            if raw["format"] > FORMAT:
                raise RestyleError(f"{path} has format {raw['format']}, which needs a newer restyle")
            # Older records have no checksum.
            if (checksum := raw.pop("checksum", None)) and checksum != _checksum(raw):
                raise Damaged(f"{path} is damaged: it does not match its checksum")
            return cls.model_validate(raw)
        except FileNotFoundError as error:
            raise Damaged(f"{path} is missing") from error
        except (ValueError, KeyError, TypeError) as error:
            raise Damaged(f"{path} is damaged: it cannot be read") from error

    def write(self, path: Path) -> None:
        fields = json.loads(self.model_dump_json())
        text = json.dumps(fields | {"checksum": _checksum(fields)}, indent=2, ensure_ascii=False)
        path.write_text(text + "\n", encoding="utf-8")


def _checksum(fields: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()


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
    verdict: GateVerdict
    sentences: dict[str, int] | None = None
    accepted_loss: bool = False
    seen: str | None = None  # the checksum of seen.parquet
    files: dict[str, str] = {}  # and those of the lineage and the rewrites
    commit: str | None = None
    report: str | None = None


def refusal_of(model: Path) -> str | None:
    """Why the gate refused the model in this folder, if that was its last word on it.

    The history is that of the workspace that holds the folder or, for a copy kept elsewhere, the current one.
    """
    # Whoever loads a damaged model says so, and `doctor` reports a damaged history.
    with suppress(RestyleError, OSError):
        checksum = read_manifest(model).checksum
        histories = (root / layout.RELEASES / HISTORY for root in (*model.resolve().parents, Path()))
        for history in filter(Path.is_file, histories):
            for event in reversed(History.read(history).events):
                if event.model == checksum and event.verdict:
                    return "; ".join(event.verdict.reasons) or None
    return None
