"""`--explain`: a diff of each rewrite, with the evidence for its edits."""

import os

from typer import style

from restyle.results import Rewrite
from restyle.text.controls import visible

_STATUS_COLOURS = {"changed": "green", "already": "cyan", "failed": "yellow"}


def explanation(rewrite: Rewrite) -> str:
    """The brackets carry the diff where there is no colour."""
    diff, position = "", 0
    for edit in rewrite.edits:
        diff += visible(rewrite.source[position : edit.start])
        diff += _coloured(f"[-{edit.old}-]", "red") if edit.old else ""
        diff += _coloured(f"{{+{edit.new}+}}", "green") if edit.new else ""
        position = edit.end
    status = _coloured(rewrite.status, _STATUS_COLOURS[rewrite.status])
    lines = [
        visible(rewrite.text),
        f"  {status}: {visible(rewrite.target)} with confidence {rewrite.confidence:.3f}",
    ]
    if rewrite.quality is not None:
        problems = f"; problems: {', '.join(rewrite.problems)}" if rewrite.problems else ""
        lines.append(f"  quality {rewrite.quality:.3f}{problems}")
    if rewrite.edits:
        lines.append(f"  {diff}{visible(rewrite.source[position:])}")
    for edit in rewrite.edits:
        lines.append(visible(f'  at {edit.start}: "{edit.old}" -> "{edit.new}"'))
        lines += [visible(f"    evidence: {evidence}") for evidence in edit.evidence]
    lines += [visible(f"  step: {step}") for step in rewrite.steps]
    return "\n".join(lines) + "\n"


def _coloured(text: str, colour: str) -> str:
    return visible(text) if os.environ.get("NO_COLOR") else style(visible(text), fg=colour)
