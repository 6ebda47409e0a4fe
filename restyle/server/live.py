"""The model being served, which follows its folder or its style file when that changes."""

import logging
import os
import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from restyle.api import Model, load_in_workspace
from restyle.errors import RestyleError, Unavailable, describe_os_error
from restyle.releases.records import refusal_of
from restyle.styles.file import files_of_style, is_style_file

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Snapshot:
    """What to load, and enough about its files to notice any change without reading them."""

    path: Path
    files: dict[Path, tuple[int, int, int] | None]
    is_whole: bool = True  # false for a style whose table, if it has one, cannot be found

    @classmethod
    def of(cls, path: Path, files: Iterable[Path]) -> "Snapshot":
        return cls(path, {file: _version(file) for file in files})

    @classmethod
    def of_folder(cls, path: Path) -> "Snapshot":
        folder = Path(os.path.realpath(path))
        try:
            return cls.of(folder, folder.rglob("*"))
        except OSError:  # it is being replaced
            return cls(folder, {})

    @classmethod
    def of_style(cls, path: Path) -> "Snapshot":
        files = {path: _version(path)}  # before it is read, so that a change meanwhile shows at the next look
        try:
            return cls(path, cls.of(path, files_of_style(path)).files | files)
        except (RestyleError, OSError):  # loading it will say what is wrong
            return cls(path, files, is_whole=False)


@dataclass(frozen=True)
class Served:
    model: Model
    name: str
    problem: str | None = None  # why this is not the model that is on disk now


class LiveModel:
    """Serves the first of `paths` that exists. `served` is replaced whole, so any thread may read it."""

    def __init__(self, paths: Sequence[Path], device: str = "auto") -> None:
        self._paths, self._device = paths, device
        self._refreshing = threading.Lock()
        self._seen = self._loaded = self._look(None)
        self.served = _load(self._seen.path, device, test=True)

    def refresh(self) -> None:
        """Switch to what is on disk if that has changed and works; otherwise keep the model in hand."""
        with self._refreshing:  # so whoever has just written the files is served them on return
            if (found := self._look(self._seen)) != self._seen:
                self._seen = found
                self._switch_to(found)

    def _switch_to(self, found: Snapshot) -> None:
        old = self.served
        try:
            if found == self._loaded:
                new = Served(old.model, old.name)
            else:  # a style keeps the teacher that was tested at the start, which is slow or costs money
                new = _load(found.path, self._device, test=not is_style_file(found.path))
        except Exception as error:
            problem = f"{found.path.name} cannot be served: {_cause(error)}"
            self.served = Served(old.model, old.name, problem)
            is_a_bug = not isinstance(error, RestyleError | OSError)
            logger.warning("still serving %s, since %s", old.name, problem, exc_info=is_a_bug)
        else:
            self._loaded, self.served = found, new
            logger.info("now serving %s", new.name)

    def _look(self, last: Snapshot | None) -> Snapshot:
        path = next(filter(os.path.lexists, self._paths), self._paths[-1])
        if not is_style_file(path):
            return Snapshot.of_folder(path)
        # Finding its table means parsing it, which is too much to do every second.
        return last if last and last == Snapshot.of(path, last.files) else Snapshot.of_style(path)


def _version(file: Path) -> tuple[int, int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_ctime_ns


def _load(path: Path, device: str, *, test: bool) -> Served:
    model = load_in_workspace(path, device)
    for style in model.styles if test else ():  # a model that loads but cannot rewrite is damaged too
        try:
            model.transfer("This is a test.", to=style)
        except Unavailable as error:  # but its teacher may come back
            logger.warning("warning: %s", error)
    if not is_style_file(path) and (reasons := refusal_of(path)):
        logger.warning("warning: the release gate refused %s: %s", path.name, reasons)
    return Served(model, path.name)


def _cause(error: Exception) -> str:
    if isinstance(error, OSError):
        return describe_os_error(error)
    # Clients see this, and a library's message may quote what the model's files hold.
    return str(error) if isinstance(error, RestyleError) else type(error).__name__
