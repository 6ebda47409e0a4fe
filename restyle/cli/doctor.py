"""`restyle doctor`: what is missing, and how to get it."""

import typer


def doctor() -> None:
    """Check this machine and this workspace. Contacts nothing."""
    from restyle.workspace.doctor import checkup

    failed = False
    for finding in checkup():
        print(f"{finding.level:8}{finding.subject}: {finding.text}", flush=True)
        failed |= finding.level in ("missing", "invalid")
    raise typer.Exit(int(failed))
