"""The files under some paths, less those that `.gitignore` and `.restyleignore` leave out."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from pathspec import GitIgnoreSpec

from restyle.errors import RestyleError
from restyle.rewriting.folder import LEXICON, MANIFEST

GIT, OURS = ".gitignore", ".restyleignore"

_KEY_RULE = re.compile(r"([^#\s](?:[^#]*[^#\\])?)#(.+)")


class Ignores:
    """The ignore files of a path's folders, up to the top of its repository. Each is read once."""

    def __init__(self) -> None:
        self._specs: dict[Path, GitIgnoreSpec] = {}
        self._keys: dict[Path, list[tuple[GitIgnoreSpec, str]]] = {}

    def matches(self, name: str, path: Path, top: Path | None = None) -> bool:
        """By the nearest ignore file that has a rule for it. None above `top` is read."""
        for file, relative in self._files(name, path, top):
            if (ignored := self._specs[file].check_file(relative + "/" * path.is_dir()).include) is not None:
                return ignored
        return False

    def keys(self, path: Path) -> list[str]:
        """The patterns of its silenced keys, from lines such as `locale/*.json#legal.*`."""
        rules = ((rule, relative) for file, relative in self._files(OURS, path) for rule in self._keys[file])
        return [key for (files, key), relative in rules if files.match_file(relative)]

    def _files(self, name: str, path: Path, top: Path | None = None) -> Iterator[tuple[Path, str]]:
        path = _absolute(path)
        for folder in path.parents:
            if (file := folder / name) not in self._specs:
                self._read(file)
            yield file, path.relative_to(folder).as_posix()
            if folder == top or (folder / ".git").exists():
                return

    def _read(self, file: Path) -> None:
        lines = file.read_text("utf-8-sig", "surrogateescape").splitlines() if file.is_file() else []
        rules = {
            line: rule for line in lines if file.name == OURS and (rule := _KEY_RULE.fullmatch(line.strip()))
        }
        try:
            self._specs[file] = GitIgnoreSpec.from_lines(line for line in lines if line not in rules)
            self._keys[file] = [(GitIgnoreSpec.from_lines([rule[1]]), rule[2]) for rule in rules.values()]
        except (ValueError, re.error) as error:
            raise RestyleError(f"{file} has a pattern that cannot be read: {error}") from error


def walk(folder: Path, ignores: Ignores) -> Iterator[Path]:
    """In order, without hidden files, links and models. A folder that git ignores may be named."""
    top = _absolute(folder) if ignores.matches(GIT, folder) else None

    def under(parent: Path) -> Iterator[Path]:
        for path in sorted(parent.iterdir()):
            if _is_left_out(path) or ignores.matches(GIT, path, top) or ignores.matches(OURS, path):
                continue
            if path.is_dir():
                yield from under(path)
            elif path.is_file():
                yield path

    return under(folder)


def would_be_walked(path: Path, ignores: Ignores) -> bool:
    """Whether a walk of the working folder would come to it."""
    relative = Path(os.path.relpath(path))
    steps = [step for step in (relative, *relative.parents) if step.name not in ("", "..")]
    return not any(map(_is_left_out, steps)) and not ignores.matches(GIT, path)


def from_top(path: Path) -> str:
    """As git names it: from the top of the working folder's repository, or else from that folder."""
    here = Path.cwd()
    top = next((folder for folder in (here, *here.parents) if (folder / ".git").exists()), here)
    return Path(os.path.relpath(path.resolve(), top)).as_posix()


def _is_left_out(path: Path) -> bool:
    is_model = (path / MANIFEST).is_file() and (path / LEXICON).is_file()
    return path.name.startswith(".") or path.is_symlink() or is_model


def _absolute(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))
