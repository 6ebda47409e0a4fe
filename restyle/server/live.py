"""The model being served, which follows its folder when a release replaces it."""

import logging
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from restyle.api import Model, load_in_workspace
from restyle.errors import RestyleError, Unavailable, describe_os_error
from restyle.releases.records import refusal_of

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Snapshot:
    """A folder, its link followed, and enough about its files to notice any change without reading them."""

    folder: Path
    files: frozenset[tuple[Path, int, int, int]]

    @classmethod
    def of(cls, path: Path) -> "Snapshot":
        folder = Path(os.path.realpath(path))
        try:
            stats = {file: file.stat() for file in folder.rglob("*")}
        except OSError:  # it is being replaced
            stats = {}
        return cls(folder, frozenset((f, s.st_ino, s.st_size, s.st_ctime_ns) for f, s in stats.items()))


@dataclass(frozen=True)
class Served:
    model: Model
    name: str
    problem: str | None = None  # why this is not the model that is on disk now


class LiveModel:
    """Serves the first of `paths` that exists. `served` is replaced whole, so any thread may read it."""

    def __init__(self, paths: Sequence[Path], device: str = "auto") -> None:
        self._paths, self._device = paths, device
        self._seen = self._loaded = self._look()
        self.served = _load(self._seen.folder, device)

    def refresh(self) -> None:
        """Switch to what is on disk if that has changed and works; otherwise keep the model in hand."""
        found = self._look()
        if found == self._seen:
            return
        self._seen, old = found, self.served
        try:
            new = Served(old.model, old.name) if found == self._loaded else _load(found.folder, self._device)
        except Exception as error:
            problem = f"{found.folder.name} cannot be served: {_cause(error)}"
            self.served = Served(old.model, old.name, problem)
            is_a_bug = not isinstance(error, RestyleError | OSError)
            logger.warning("still serving %s, since %s", old.name, problem, exc_info=is_a_bug)
        else:
            self._loaded, self.served = found, new
            logger.info("now serving %s", new.name)

    def _look(self) -> Snapshot:
        return Snapshot.of(next(filter(os.path.lexists, self._paths), self._paths[-1]))


def _load(folder: Path, device: str) -> Served:
    model = load_in_workspace(folder, device)
    for style in model.styles:  # a model that loads but cannot rewrite is damaged too
        with suppress(Unavailable):  # but its teacher may come back
            model.transfer("This is a test.", to=style)
    if reasons := refusal_of(folder):
        logger.warning("warning: the release gate refused %s: %s", folder.name, reasons)
    return Served(model, folder.name)


def _cause(error: Exception) -> str:
    if isinstance(error, OSError):
        return describe_os_error(error)
    # Clients see this, and a library's message may quote what the model's files hold.
    return str(error) if isinstance(error, RestyleError) else type(error).__name__
