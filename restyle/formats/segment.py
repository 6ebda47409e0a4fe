"""One text in a file, and how an edit of it becomes an edit of the file."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from restyle.results import Edit, edited
from restyle.text.placing import fit, in_source
from restyle.text.tokens import Span
from restyle.text.view import View

_LINE_END = re.compile(r"\r\n?|\n")


class Malformed(Exception):
    def __init__(self, line: int, fault: str) -> None:
        super().__init__(f"line {line}: {fault}")


class Unsupported(Exception):
    """The file is of a kind that is not checked. The message names the kind."""


class Copy(NamedTuple):
    """An empty translation, which gets a copy of the original that it stands for."""

    original: Span
    translation: Span
    before: str = ""
    after: str = ""

    def edit(self, source: str, edits: Sequence[Edit] = ()) -> Edit:
        new = self.before + edited(source, edits, *self.original) + self.after
        return Edit(*self.translation, source[slice(*self.translation)], new)


@dataclass(frozen=True, eq=False)
class Segment:
    view: View  # of the whole file's source
    key: str = ""  # which the plural forms of one message share
    escape: Callable[[str], str] = str  # writes new words as the format needs them here
    language: str | None = None  # as the file declares it
    copy: Copy | None = None
    other_forms: Sequence[Copy] = ()  # which may not stay empty once this one is written

    @property
    def text(self) -> str:
        return self.view.text

    @property
    def span(self) -> Span:
        return self.view.starts[0], self.view.ends[-1]

    def placed(self, edits: Sequence[Edit]) -> list[Edit] | None:
        """Edits of its text as edits of the file, or None if they would leave markup empty."""
        placed = in_source(self.view, edits)
        if not fit(self.view, placed):
            return None
        placed = [replace(edit, new=self.escape(edit.new)) for edit in placed]
        return [self.copy.edit(self.view.source, placed)] if self.copy else placed


def line_starts(source: str) -> list[int]:
    return [0, *(found.end() for found in _LINE_END.finditer(source))]


def line_at(source: str, place: int) -> int:
    return len(line_starts(source[:place]))
