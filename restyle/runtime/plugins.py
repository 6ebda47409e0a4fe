"""Methods and metrics that installed packages declare as entry points. Only `load` imports their code."""

import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import EntryPoint, distributions
from pathlib import Path
from types import ModuleType
from typing import NamedTuple, TypeVar

from restyle.errors import RestyleError

T = TypeVar("T")

_GROUPS = {"restyle.methods": "method", "restyle.metrics": "metric"}
_NAME = re.compile(r"[a-z][a-z0-9_]*")  # it becomes a part of stages' names, of paths and of DVC's keys


class Plugin(NamedTuple):
    kind: str
    entry: EntryPoint
    distribution: str
    version: str

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def module(self) -> ModuleType:
        """The one that the entry point names, once it is loaded."""
        return sys.modules[self.entry.module]

    @property
    def file(self) -> Path:
        return Path(self.module.__file__ or "")

    @property
    def source(self) -> Path:
        """The folder of its top-level package, or its file if it is a lone module."""
        package = self.module.__package__
        return self.file.parents[package.count(".")] if package else self.file

    def load(self, kind: type[T]) -> T:
        if not _NAME.fullmatch(self.name):
            raise self.fault("needs a name of lower-case letters, digits and _, which starts with a letter")
        with self.importing():
            found = self.entry.load()
        if not isinstance(found, kind):
            raise self.fault(f"names {self.entry.value}, which is not a {kind.__module__}.{kind.__name__}")
        return found

    @contextmanager
    def importing(self) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            places = [f", at {frame.filename}:{frame.lineno}" for frame in frames if frame.name == "<module>"]
            cause = " ".join(f"{type(error).__name__}: {error}".split()) + "".join(places[-1:])
            raise self.fault(f"cannot be imported: {cause}") from error

    def fault(self, problem: str) -> RestyleError:
        return RestyleError(f"the {self.kind} {self.name} of {self.distribution} {self.version} {problem}")


@cache
def installed_plugins() -> tuple[Plugin, ...]:
    found: dict[str, list[Plugin]] = {}
    for package in distributions():
        # One at a time, since `entry_points()` fails altogether if any package's metadata is damaged.
        with suppress(ValueError, TypeError, KeyError, OSError):
            if entries := [entry for entry in package.entry_points if entry.group in _GROUPS]:
                plugins = [Plugin(_GROUPS[e.group], e, package.name, package.version) for e in entries]
                found.setdefault(re.sub(r"[-_.]+", "-", package.name).lower(), plugins)  # as imports do
    return tuple(plugin for name in sorted(found) for plugin in found[name])


def plugin_names(kind: str) -> list[str]:
    return sorted({plugin.name for plugin in installed_plugins() if plugin.kind == kind})


def plugin_named(kind: str, name: str) -> Plugin:
    found = [plugin for plugin in installed_plugins() if (plugin.kind, plugin.name) == (kind, name)]
    if not found:
        raise RestyleError(f"no installed package has the {kind} {name!r}")
    if found[1:]:
        owners = " and ".join(plugin.distribution for plugin in found)
        raise RestyleError(f"{owners} each have a {kind} named {name}: uninstall one, or rename its {kind}")
    return found[0]
