"""`restyle check` and `restyle fix`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

from typer import Argument, Exit, Option, echo

from restyle.cli.findings import Output, print_findings
from restyle.cli.options import (
    Encoding,
    Endpoint,
    Keep,
    MinQuality,
    ModelPath,
    Strength,
    StylePath,
    Teacher,
    model_or_style,
    workspace_device,
)
from restyle.text.words import DEFAULT_STRENGTH

if TYPE_CHECKING:
    from restyle.linting.findings import Finding
    from restyle.linting.review import Review

Paths = Annotated[list[Path], Argument(metavar="PATH", help="Files, or folders to walk.")]
To = Annotated[str | None, Option(metavar="STYLE", help="The style to keep to, if the model has several.")]
TermsOnly = Annotated[bool, Option("--terms-only", help="Only the style file's terms, which need no model.")]
Since = Annotated[
    str | None, Option(metavar="REF", help="Only texts that are new or changed since this git ref.")
]
Format = Annotated[Output, Option("--format", help="How findings are printed.")]
ForceExclude = Annotated[
    bool, Option("--force-exclude", help="Skip a named file if a folder's walk would, as a git hook needs.")
]
NoCache = Annotated[bool, Option("--no-cache", help="Neither read nor keep the results of other runs.")]


def check(
    paths: Paths,
    *,
    style: StylePath = None,
    terms_only: TermsOnly = False,
    teacher: Teacher = None,
    endpoint: Endpoint = None,
    model: ModelPath = None,
    to: To = None,
    output: Format = Output.TEXT,
    since: Since = None,
    strength: Strength = DEFAULT_STRENGTH,
    keep: Keep = None,
    min_quality: MinQuality = None,
    encoding: Encoding = None,
    force_exclude: ForceExclude = False,
    no_cache: NoCache = False,
) -> None:
    """List the texts in your files that are not in a style.

    Exits with 0 if there are none, 1 if there are some, and 2 on an error.
    """
    options = {"strength": strength, "keep": keep or [], "min_quality": min_quality}
    source = model_or_style(model, style, teacher, endpoint)
    review = _review(source, to, options, terms_only, since, encoding, force_exclude, no_cache)
    files = review.findings(paths)
    findings = [finding for _, found in files for finding in found]
    print_findings(findings, output)
    _finish(review, findings, f"{_count(len(findings), 'finding')} in {_count(len(files), 'file')}")


def fix(
    paths: Paths,
    *,
    style: StylePath = None,
    terms_only: TermsOnly = False,
    teacher: Teacher = None,
    endpoint: Endpoint = None,
    model: ModelPath = None,
    to: To = None,
    diff: Annotated[bool, Option("--diff", help="Print a unified diff, and write nothing.")] = False,
    interactive: Annotated[
        bool, Option("--interactive", help="Accept, reject or correct each edit.")
    ] = False,
    output: Format = Output.TEXT,
    since: Since = None,
    strength: Strength = DEFAULT_STRENGTH,
    keep: Keep = None,
    min_quality: MinQuality = None,
    encoding: Encoding = None,
    force_exclude: ForceExclude = False,
    no_cache: NoCache = False,
) -> None:
    """Rewrite those texts in place, and list the ones that are left.

    Exits with 0 if none is left, 1 if some are, and 2 on an error.
    """
    from restyle.cli.asking import Asker

    options = {"strength": strength, "keep": keep or [], "min_quality": min_quality}
    source = model_or_style(model, style, teacher, endpoint)
    review = _review(source, to, options, terms_only, since, encoding, force_exclude, no_cache)
    files, asker = review.findings(paths), Asker()
    left: list[Finding] = []
    mended = 0
    for file, found in files:
        accepted, rejected = asker.sorted(found) if interactive else (found, [])
        with review.noting_errors():
            content, unmended = review.mend(file, accepted)
            if diff:
                sys.stdout.buffer.write(file.diff(content))
            elif content != file.content:
                file.write(content)
            mended += len(accepted) - len(unmended)
            left += sorted([*unmended, *rejected], key=lambda finding: (finding.line, finding.column))
    print_findings(left, output, err=diff)
    done = "to mend" if diff else "mended"
    _finish(
        review,
        left,
        f"{_count(mended, 'text')} {done} and {len(left):,} left in {_count(len(files), 'file')}",
    )


def _review(
    source: Path,
    to: str | None,
    options: dict[str, Any],
    terms_only: bool,
    since: str | None,
    encoding: str | None,
    force_exclude: bool,
    no_cache: bool,
) -> "Review":
    from restyle.linting.history import History
    from restyle.linting.review import Review
    from restyle.linting.style import Style
    from restyle.styles.file import is_style_file

    made = Style.of_file if is_style_file(source) else Style.of_model
    style = made(source, to, workspace_device, **options)
    history = None if since is None else History(since)
    return Review(style.terms_only() if terms_only else style, encoding, history, force_exclude, not no_cache)


def _finish(review: "Review", findings: Sequence["Finding"], summary: str) -> NoReturn:
    from restyle.text.controls import visible

    for error in review.errors:
        echo(f"error: {visible(error)}", err=True)
    if review.skipped:
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in review.skipped.most_common())
        summary += f"; {review.skipped.total():,} skipped ({kinds})"
    echo(summary, err=True)
    raise Exit(2 if review.errors else 1 if findings else 0)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
