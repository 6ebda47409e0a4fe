"""A rewrite as any client may see it: the text that was sent, what became of it, and the verdict.

A method's account of its work may quote training text. What is safe is copied by name, so that a new method
or a new field gives nothing away.
"""

from collections.abc import Iterable

from restyle.results import Alternative, Edit, Rewrite


def redacted(rewrite: Rewrite) -> Rewrite:
    return Rewrite(
        source=rewrite.source,
        text=rewrite.text,
        target=rewrite.target,
        status=rewrite.status,
        confidence=rewrite.confidence,
        edits=_redacted_edits(rewrite.edits),
        quality=rewrite.quality,
        problems=rewrite.problems,
        system=rewrite.system,
        alternatives=tuple(map(_redacted_alternative, rewrite.alternatives)),
    )


def _redacted_alternative(alternative: Alternative) -> Alternative:
    return Alternative(
        start=alternative.start,
        end=alternative.end,
        text=alternative.text,
        quality=alternative.quality,
        chosen=alternative.chosen,
        edits=_redacted_edits(alternative.edits),
    )


def _redacted_edits(edits: Iterable[Edit]) -> tuple[Edit, ...]:
    return tuple(Edit(edit.start, edit.end, edit.old, edit.new) for edit in edits)
