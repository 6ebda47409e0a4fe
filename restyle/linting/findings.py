"""A text that is not in the style, with the edits that would mend it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from restyle.formats.segment import Segment
from restyle.results import Edit, Rewrite, edited
from restyle.text.diffs import diff
from restyle.text.sentences import BREAK, split_sentences
from restyle.text.tokens import BRACED
from restyle.text.view import OPAQUE, View

_NO_STYLE = {"neutral", "unfamiliar"}  # problems which say that the model has no view of a text
_HIDDEN = re.compile(re.escape(OPAQUE))
_PLACEHOLDER = re.compile(rf"{BRACED}|\$\w++")


@dataclass(frozen=True)
class Finding:
    path: Path
    line: int
    column: int
    segment: Segment
    reason: str
    edits: Sequence[Edit]  # of the segment's text. Without any, it is for a person to mend.
    rest: "Finding | None" = None  # what is still wrong after the edits

    @property
    def text(self) -> str:
        return self._shown(())

    @property
    def suggestion(self) -> str | None:
        return self._shown(self.edits) if self.edits else None

    def excerpts(self) -> tuple[str, str]:
        """The sentences from the first edit to the last, before and after."""
        text, first, last = self.segment.text, self.edits[0].start, self.edits[-1].end
        sentences = split_sentences(text)
        start = max((start for start, _ in sentences if start <= first), default=0)
        end = min((end for _, end in sentences if end >= last), default=len(text))
        return self._shown((), start, end), self._shown(self.edits, start, end)

    def corrected(self, text: str) -> Self | None:
        """With a person's wording, or None if that alters its markup, placeholders or lines."""
        old, read = self.segment.text, 0
        for hidden in self._hidden():
            if (read := text.find(hidden.new, read)) < 0:
                return None
            text, read = text[:read] + OPAQUE + text[read + len(hidden.new) :], read + len(OPAQUE)
        edits = diff(old, 0, len(old), text)
        if any(pattern.search(edit.old + edit.new) for edit in edits for pattern in (_PLACEHOLDER, BREAK)):
            return None
        is_whole = View.of(text).structure == View.of(old).structure
        return replace(self, edits=edits, rest=None) if is_whole else None

    def to_dict(self) -> dict[str, Any]:
        place = {"path": self.path.as_posix(), "line": self.line, "column": self.column}
        said = {"reason": self.reason, "text": self.text, "suggestion": self.suggestion}
        return place | {"key": self.segment.key or None} | said

    def _shown(self, edits: Sequence[Edit], start: int = 0, end: int | None = None) -> str:
        end = len(self.segment.text) if end is None else end
        hidden = (edit for edit in self._hidden() if start <= edit.start < end)
        return edited(
            self.segment.text, sorted([*edits, *hidden], key=lambda edit: (edit.start, edit.end)), start, end
        )

    def _hidden(self) -> list[Edit]:
        """The model reads code and the like as a placeholder. A person sees it as it is written."""
        view = self.segment.view
        spans = (found.span() for found in _HIDDEN.finditer(view.text))
        return [
            Edit(a, b, OPAQUE, " ".join(view.source[view.starts[a] : view.ends[b]].split())) for a, b in spans
        ]


def reason_against(rewrite: Rewrite) -> str | None:
    """None for a text that has the style, or that the model leaves and does not think to be in another."""
    reason = f"not in the style {rewrite.target!r}"
    if rewrite.status != "failed":
        return reason if rewrite.status == "changed" else None
    if not rewrite.edits and (rewrite.confidence >= 0.5 or _NO_STYLE.intersection(rewrite.problems)):
        return None
    problems = f" ({', '.join(rewrite.problems)})" if rewrite.problems else ""
    return f"{reason}, and no rewrite is good enough{problems}"
