"""Findings as lines for an editor, as JSON, and as GitHub's annotations."""

import json
from collections.abc import Sequence
from enum import StrEnum
from typing import TYPE_CHECKING

from typer import echo

from restyle.text.controls import visible

if TYPE_CHECKING:
    from restyle.linting.findings import Finding

_LONGEST_QUOTED = 200
_IN_MESSAGE = str.maketrans({"%": "%25"})
_IN_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


class Output(StrEnum):
    TEXT = "text"
    JSON = "json"
    GITHUB = "github"


def print_findings(findings: Sequence["Finding"], output: Output, *, err: bool = False) -> None:
    from restyle.linting.walking import from_top

    if output == Output.JSON:
        echo(json.dumps([finding.to_dict() for finding in findings], indent=2), err=err)
        return
    for finding in findings:
        if output == Output.GITHUB:
            file = from_top(finding.path).translate(_IN_PROPERTY)
            where = f"file={file},line={finding.line},col={finding.column},title=restyle"
            echo(visible(f"::error {where}::{_message(finding).translate(_IN_MESSAGE)}"), err=err)
        else:
            echo(visible(f"{place_of(finding)}: {_message(finding)}"), err=err)


def place_of(finding: "Finding") -> str:
    return f"{finding.path}:{finding.line}:{finding.column}"


def _message(finding: "Finding") -> str:
    if finding.edits:
        return '{}: "{}" -> "{}"'.format(finding.reason, *finding.excerpts())
    text = finding.text
    return f'{finding.reason}: "{text[:_LONGEST_QUOTED]}{"…" * (len(text) > _LONGEST_QUOTED)}"'
