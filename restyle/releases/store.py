"""The `releases` folder: numbered model folders that never change, a link to the live one, and a history."""

import os
import shutil
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock

from restyle.artifacts import layout
from restyle.artifacts.disk import atomic, fsync, remove, sha256, write_link
from restyle.errors import RestyleError, describe_os_error, warn
from restyle.releases.records import (
    GATE_CASES,
    HISTORY,
    RECORD,
    REPORTS,
    REWRITES,
    SEEN,
    Damaged,
    Event,
    GateVerdict,
    History,
    Release,
)
from restyle.releases.recovery import caught_up, rebuilt
from restyle.rewriting.folder import LINEAGE, read_lineage, read_manifest, verify

# Given a folder to fill, and the history as it is about to be.
Reporter = Callable[[Path, list[Event]], None]


@dataclass(frozen=True)
class ReleaseCandidate:
    system: str
    folder: Path
    model: str
    data_hash: str
    settings: dict[str, Any]
    trial: str
    sentences: dict[str, int] | None = None
    accepted_loss: bool = False
    rewrites: Path | None = None  # of the test cases
    cases: Path | None = None  # those that the gate used


class Releases:
    """The link's rename is what makes a release or a rollback happen. The history follows, or catches up."""

    def __init__(self, root: Path = layout.RELEASES) -> None:
        self.root, self.link = root, root / "live"
        self._history, self.latest_report = root / HISTORY, root / REPORTS / "latest"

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
        return self._caught_up(self._stored_events())

    def recovered_events(self) -> list[Event]:
        """The same, or what can be saved of a damaged history."""
        try:
            return self.events()
        except Damaged:
            return self._caught_up(rebuilt(self._history, self._folders()))

    def lineage(self) -> list[int]:
        """The live release, the one that it replaced, and so on, whether or not they are still on disk."""
        replaced = {event.release: event.previous for event in self.events() if event.action == "released"}
        lineage, number = [], self.live()
        while number is not None and number not in lineage:
            lineage.append(number)
            number = replaced.get(number)
        return lineage

    def damage_of(self, number: int) -> str | None:
        """What is wrong with that release. Every file is read."""
        folder = self.folder(number)
        try:
            if not folder.is_dir():
                return f"{folder} is missing"
            verify(folder, manifest := read_manifest(folder))
            release = Release.read(folder / RECORD)
            if release.model != manifest.checksum:
                return f"{folder} is damaged: it holds another model than the one that was released"
            if release.seen is None:  # a record from before that checksum
                from restyle.releases.seen import count_seen

                count_seen(folder / SEEN)
            for name, checksum in {SEEN: release.seen, **release.files}.items():
                if checksum and sha256(folder / name) != checksum:
                    return f"{folder / name} is damaged: it does not match its checksum"
        except RestyleError as error:
            return str(error)
        except OSError as error:
            return f"{folder} is damaged: {describe_os_error(error)}"
        return None

    def damage_of_history(self) -> str | None:
        try:
            self._stored_events()
        except Damaged as damage:
            return str(damage)
        return None

    def earlier_decision(self, candidate: ReleaseCandidate, *, live_is_damaged: bool = False) -> Event | None:
        """A model is released once, so a rollback stays; a refusal stands until the gate's inputs change.

        A release that was lost to damage does not count, so that its model can take its place again.
        """
        events, live = self.events(), {self.live()}
        lost = {event.previous for event in events if event.damage}
        lost = lost | live if live_is_damaged else lost - live
        return last_decision(events, candidate, lost)

    def decide(
        self,
        candidate: ReleaseCandidate,
        verdict: GateVerdict,
        *,
        against: int | None,
        seen: Path,
        reporter: Reporter | None = None,
    ) -> Event:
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
                sentences=candidate.sentences,
                accepted_loss=candidate.accepted_loss,
                system=candidate.system,
                commit=read_lineage(candidate.folder).get("commit"),
            )
            name = self.folder(event.release).name if event.release else f"refused-{event.time:%Y%m%d-%H%M%S}"
            event.report = reporter and f"{REPORTS}/{name}"
            with self._published(candidate, event, seen):
                if reporter:  # before the switch, so that a run that fails has left the live model alone
                    with atomic(self.root / REPORTS / name) as draft:
                        reporter(draft, [*self.events(), event])
                self._commit(event)
            if reporter:
                write_link(self.latest_report, name)
            return event

    def refuse_data(
        self, reasons: Sequence[str], data_hash: str, sentences: dict[str, int] | None = None
    ) -> Event:
        """Record a refusal that came before any training."""
        verdict = GateVerdict(reasons=list(reasons), rows=0, judge_accuracy=None)
        with self._locked():
            event = Event(
                action="refused",
                previous=self.live(),
                model="",
                data_hash=data_hash,
                verdict=verdict,
                sentences=sentences,
            )
            self._commit(event)
            return event

    def earlier_refusal(self, reasons: Sequence[str], data_hash: str) -> Event | None:
        for event in reversed(self.events()):
            if event.data_hash == data_hash and event.verdict and event.verdict.reasons == list(reasons):
                return event
        return None

    def note_sentences(self, sentences: Mapping[str, int], data_hash: str) -> None:
        """Give the size of this data to the releases that were made from it and recorded none."""
        if not self.on_disk():
            return
        with self._locked():
            events = self.events()
            released = [
                event for event in events if event.action == "released" and event.data_hash == data_hash
            ]
            if lacking := [event for event in released if event.sentences is None]:
                for event in lacking:
                    event.sentences = dict(sentences)
                self._write(events)

    def roll_back(self, number: int | None = None) -> Event:
        """Make release `number` live: by default, the last intact one of those that the live one replaced."""
        if not self.on_disk():
            raise RestyleError(f"there is no release in {self.root.resolve()}; `restyle retrain` makes one")
        with self._locked():
            live = self.live()
            others = [other for other in self.on_disk() if other != live]
            choices = f"others kept: {', '.join(map(str, others)) or 'none'}"
            if number is None:
                if len(self.lineage()) < 2:
                    raise RestyleError(f"no release came before the live one; {choices}")
                if (number := self._fallback()) is None:
                    raise RestyleError(f"no release before the live one is on disk and intact; {choices}")
            elif number not in others:
                problem = "already live" if number == live else "not on disk"
                raise RestyleError(f"release {number} is {problem}; {choices}")
            elif damage := self.damage_of(number):
                raise RestyleError(f"{damage}; {choices}")
            return self._switch_back(number)

    def repair(self) -> str | None:
        """Repair the history, and roll back from a damaged live release. Returns any damage still live."""
        if not self.root.exists():
            return None
        with self._locked():
            if (live := self.live()) is None or (damage := self.damage_of(live)) is None:
                return None
            if "needs a newer restyle" in damage:  # a newer server may be serving it
                raise RestyleError(damage)
            if (number := self._fallback()) is None:
                warn(f"{damage}. There is no earlier release to roll back to.")
                return damage
            self._switch_back(number, damage)
            warn(f"{damage}. Rolled back from release {live} to release {number}.")
            return None

    def prune(self, keep: int) -> None:
        """Keep the live release, then the intact: those that rollbacks would lead to, then the newest."""
        with self._locked():
            if len(numbers := self.on_disk()) > keep:
                lineage, live = self.lineage(), self.live()
                numbers.sort(key=lambda n: (n != live and bool(self.damage_of(n)), n not in lineage, -n))
            for number in numbers[keep:]:
                shutil.rmtree(self.folder(number))
                remove(self.root / REPORTS / self.folder(number).name)
            for report in sorted((self.root / REPORTS).glob("refused-*"))[:-keep]:
                remove(report)

    def _folders(self) -> dict[int, Path]:
        return {number: self.folder(number) for number in self.on_disk()}

    def _stored_events(self) -> list[Event]:
        return History.read(self._history).events if self.on_disk() or self._history.exists() else []

    def _caught_up(self, events: list[Event]) -> list[Event]:
        live = self.live()
        return events if live is None else caught_up(events, self._folders(), self.link, live)

    def _fallback(self) -> int | None:
        for number in self.lineage()[1:]:
            if not self.folder(number).exists():  # it was pruned
                continue
            if (damage := self.damage_of(number)) is None:
                return number
            warn(f"{damage}. Release {number} is passed over.")
        return None

    def _switch_back(self, number: int, damage: str | None = None) -> Event:
        release = Release.read(self.folder(number) / RECORD)
        event = Event(
            action="rolled back",
            release=number,
            previous=self.live(),
            model=release.model,
            data_hash=release.data_hash,
            damage=damage,
        )
        self._commit(event)
        return event

    def _next_number(self) -> int:
        return max([0, *self.on_disk(), *(event.release or 0 for event in self.events())]) + 1

    @contextmanager
    def _published(self, candidate: ReleaseCandidate, event: Event, seen: Path) -> Iterator[None]:
        """Write the release's folder, which stays only if the block makes it live. A refusal has none."""
        if (number := event.release) is None:
            yield
            return
        if not self._history.exists():  # a release without a history is a sign of damage
            self._write([])
        with atomic(self.folder(number)) as draft:
            _copy_files(candidate.folder, draft)
            shutil.copyfile(seen, draft / SEEN)
            for name, table in {REWRITES: candidate.rewrites, GATE_CASES: candidate.cases}.items():
                if table:
                    shutil.copyfile(table, draft / name)
            extras = sorted([*draft.glob(REWRITES), *draft.glob(GATE_CASES), *draft.glob(f"{LINEAGE}/*")])
            files = {file.relative_to(draft).as_posix(): sha256(file) for file in extras}
            facts = {"number": number, "settings": candidate.settings, "seen": sha256(seen), "files": files}
            Release.model_validate(facts | dict(event)).write(draft / RECORD)
            verify(draft, read_manifest(draft))
            for file in filter(Path.is_file, draft.rglob("*")):
                file.chmod(file.stat().st_mode & ~0o222)
                fsync(file)  # after a power cut, the link must not lead to files that were never written
        try:
            yield
        finally:
            if self.live() != number:
                shutil.rmtree(self.folder(number))

    def _commit(self, event: Event) -> None:
        self._write([*self.events(), event], switch_to=event.release)

    def _write(self, events: list[Event], switch_to: int | None = None) -> None:
        """All that can fail, a full disk above all, comes before the switch; one rename comes after."""
        with atomic(self._history) as draft:
            History(events=events).write(draft)
            fsync(draft)
            if switch_to is not None:
                write_link(self.link, self.folder(switch_to).name)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Not the workspace's lock, which is held for hours: a rollback must not wait for training."""
        with FileLock(self.root / ".lock"):
            self._repair_history()
            yield

    def _repair_history(self) -> None:
        if (damage := self.damage_of_history()) is None:
            if (events := self.events()) != self._stored_events():
                self._write(events)
            return
        kept = ""
        if self._history.exists():
            copies = (self._history.with_suffix(f".damaged-{number}.json") for number in count(1))
            copy = next(path for path in copies if not path.exists())
            with atomic(copy) as draft:
                shutil.copyfile(self._history, draft)
                fsync(draft)
            kept = f", and the damaged file is kept as {copy}"
        self._write(self.recovered_events())
        warn(f"{damage}. The history has been rebuilt from the releases{kept}.")


def last_decision(
    events: Sequence[Event], candidate: ReleaseCandidate, lost: Container[int | None] = ()
) -> Event | None:
    """Its release, unless that is among the `lost`, or a refusal that the gate would repeat."""
    for event in reversed(events):
        if event.action == "released" and event.model == candidate.model and event.release not in lost:
            return event
        if event.action == "refused" and event.trial == candidate.trial:
            return event
    return None


def _copy_files(source: Path, target: Path) -> None:
    """Not `copytree`, which hides a full disk inside a list of errors."""
    for file in filter(Path.is_file, source.rglob("*")):
        copy = target / file.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
