"""The `releases` folder: numbered model folders that never change, a link to the live one, and a history."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from restyle.errors import RestyleError
from restyle.releases.records import HISTORY, Event, History, Release, Verdict
from restyle.rewriting.folder import read_manifest, verify
from restyle.storage.disk import atomic
from restyle.workspace import layout

RECORD = "release.json"
SEEN = "seen.parquet"


@dataclass(frozen=True)
class Candidate:
    system: str
    folder: Path
    model: str
    data_hash: str
    settings: dict[str, Any]
    trial: str


class Releases:
    def __init__(self, root: Path = layout.RELEASES) -> None:
        self.root, self.link = root, root / "live"
        self._history = root / HISTORY

    def folder(self, number: int) -> Path:
        return self.root / f"{number:04d}"

    def on_disk(self) -> list[int]:
        return sorted(int(path.name) for path in self.root.glob("*") if path.name.isdecimal())

    def live(self) -> int | None:
        if not os.path.lexists(self.link):
            return None
        name = self.link.readlink().name if self.link.is_symlink() else ""
        if not name.isdecimal():
            raise RestyleError(f"{self.link} must be a link to a release, like `ln -s 0001 {self.link}`")
        return int(name)

    def events(self) -> list[Event]:
        return History.read(self._history).events if self._history.exists() else []

    def earlier_decision(self, candidate: Candidate) -> Event | None:
        """A model is released once, so a rollback stays; a refusal stands until its grounds change."""
        for event in reversed(self.events()):
            if event.action == "released" and event.model == candidate.model:
                return event
            if event.action == "refused" and event.trial == candidate.trial:
                return event
        return None

    def decide(self, candidate: Candidate, verdict: Verdict, *, against: int | None, seen: Path) -> Event:
        """Record the gate's verdict and, if it gives no reason to refuse, make the candidate live."""
        with self._locked():
            if self.live() != against:
                raise RestyleError("the live release changed while the gate ran; retrain again")
            event = Event(
                action="refused" if verdict.reasons else "released",
                release=None if verdict.reasons else self._next_number(),
                previous=against,
                model=candidate.model,
                data_hash=candidate.data_hash,
                trial=candidate.trial,
                verdict=verdict,
            )
            if event.release is None:
                self._commit(event)
            else:
                self._publish(event.release, candidate, event, seen)
            return event

    def roll_back(self, number: int | None = None) -> Event:
        """Make release `number` live: by default, the one that the live release replaced."""
        if not (self.on_disk() and self.events()):
            raise RestyleError(f"there is no release in {self.root.resolve()}; `restyle retrain` makes one")
        with self._locked():
            live = self.live()
            number = self._previous(live) if number is None else number
            others = [other for other in self.on_disk() if other != live]
            choices = f"others kept: {', '.join(map(str, others)) or 'none'}"
            if number is None:
                raise RestyleError(f"no release came before the live one; {choices}")
            if number not in others:
                problem = "already live" if number == live else "not on disk"
                raise RestyleError(f"release {number} is {problem}; {choices}")
            verify(self.folder(number), read_manifest(self.folder(number)))
            release = Release.read(self.folder(number) / RECORD)
            event = Event(
                action="rolled back",
                release=number,
                previous=live,
                model=release.model,
                data_hash=release.data_hash,
            )
            self._commit(event)
            return event

    def prune(self, keep: int) -> None:
        """Keep the live release, then those that rollbacks would lead to, then the newest."""
        with self._locked():
            line, number = [], self.live()
            while number is not None:
                line.append(number)
                number = self._previous(number)
            for number in sorted(self.on_disk(), key=lambda n: (n not in line, -n))[keep:]:
                shutil.rmtree(self.folder(number))

    def _previous(self, number: int | None) -> int | None:
        """From the history, since the release that is being left may be damaged."""
        replaced = {event.release: event.previous for event in self.events() if event.action == "released"}
        return replaced.get(number)

    def _next_number(self) -> int:
        return max([0, *self.on_disk(), *(event.release or 0 for event in self.events())]) + 1

    def _publish(self, number: int, candidate: Candidate, event: Event, seen: Path) -> None:
        release = Release(number=number, system=candidate.system, settings=candidate.settings, **dict(event))
        with atomic(self.folder(number)) as draft:
            _copy_files(candidate.folder, draft)
            shutil.copyfile(seen, draft / SEEN)
            release.write(draft / RECORD)
            verify(draft, read_manifest(draft))
            for file in filter(Path.is_file, draft.rglob("*")):
                file.chmod(file.stat().st_mode & ~0o222)
                _flush(file)
        try:
            self._commit(event)
        finally:
            if self.live() != number:
                shutil.rmtree(self.folder(number))

    def _commit(self, event: Event) -> None:
        """All that can fail, a full disk above all, comes before the switch; two renames come after."""
        with atomic(self._history) as draft:
            History(events=[*self.events(), event]).write(draft)
            _flush(draft)
            if event.release is not None:
                link = self.root / ".next"
                link.unlink(missing_ok=True)
                link.symlink_to(self.folder(event.release).name)
                link.replace(self.link)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Not the workspace's lock, which is held for hours: a rollback must not wait for training."""
        with FileLock(self.root / ".lock"):
            yield


def _copy_files(source: Path, target: Path) -> None:
    """Not `copytree`, which hides a full disk inside a list of errors."""
    for file in filter(Path.is_file, source.rglob("*")):
        copy = target / file.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)


def _flush(path: Path) -> None:
    """After a power cut, the link must not lead to files that never reached the disk."""
    with path.open("rb") as file:
        os.fsync(file.fileno())
