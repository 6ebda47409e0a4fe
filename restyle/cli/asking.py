"""`restyle fix --interactive`. It talks on standard error, since standard output may carry the diff."""

import sys
from collections.abc import Sequence
from contextlib import suppress

from typer import echo

from restyle.cli.findings import place_of
from restyle.linting.findings import Finding
from restyle.text.controls import visible

_NEW_LINE = "⏎"  # so that a text can be typed on one line


class Asker:
    def __init__(self) -> None:
        self._has_quit = False

    def sorted(self, findings: Sequence[Finding]) -> tuple[list[Finding], list[Finding]]:
        """Those to mend, as the user corrected them, and those to leave."""
        accepted, rejected = [], []
        for finding in findings:
            try:
                answer = None if self._has_quit else _ask(finding)
            except EOFError:
                answer, self._has_quit = None, True
            if answer and answer.edits:
                accepted.append(answer)
            else:
                rejected.append(finding)
        return accepted, rejected


def _ask(finding: Finding) -> Finding | None:
    text, suggestion = (each.replace("\n", _NEW_LINE) for each in (finding.text, finding.suggestion or ""))
    lines = [f"{place_of(finding)}: {finding.reason}", f"- {text}", *[f"+ {suggestion}"] * bool(suggestion)]
    echo("\n" + "\n".join(map(visible, lines)), err=True)
    while True:
        choice = _line(f"{'[y]es, ' * bool(suggestion)}[n]o, [e]dit or [q]uit? ").strip().lower()[:1]
        if choice == "q":
            raise EOFError
        if choice == "n":
            return None
        if choice == "y" and suggestion:
            return finding
        if choice == "e" and (typed := _line("> ", visible(suggestion or text))).strip():
            if corrected := finding.corrected(typed.replace(_NEW_LINE, "\n")):
                return corrected
            echo("Keep its placeholders, markup and line breaks as they are.", err=True)


def _line(prompt: str, start: str = "") -> str:
    """In a terminal, `start` is there to be edited."""
    if sys.stdin.isatty() and sys.stdout.isatty():
        with suppress(ImportError):  # Windows has no readline
            import readline

            readline.set_startup_hook(lambda: readline.insert_text(start))
            return input(prompt)
    echo(prompt, err=True, nl=False)
    return input()
