"""`restyle releases`: the history, and the way back."""

from typing import Annotated

import typer

from restyle.cli.commands import Command, PipelineCommand
from restyle.errors import RestyleError

app = typer.Typer(rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def releases(context: typer.Context) -> None:
    """List what was released and refused, compare two releases, or roll back."""
    if context.invoked_subcommand:
        return
    from restyle.releases.store import Releases
    from restyle.releases.wording import history

    store = Releases()
    if events := store.recovered_events():
        print(history(events, store.live(), store.on_disk()))
    else:
        print(f"There is no release in {store.root.resolve()}. `restyle retrain` makes one.")
    if damage := store.damage_of_history():
        raise RestyleError(f"{damage}. The next rollback or retrain rebuilds it as shown, and keeps a copy.")


@app.command(cls=PipelineCommand)
def diff(
    earlier: Annotated[int, typer.Argument(metavar="EARLIER", help="A release on disk.")],
    later: Annotated[int, typer.Argument(metavar="LATER", help="Another.")],
) -> None:
    """Say what changed between two releases, in settings, data, versions and rewrites."""
    from restyle.releases.changes import changes_between
    from restyle.releases.store import Releases
    from restyle.text.controls import visible

    values, rewrites, summary = changes_between(Releases(), earlier, later)
    lines = [f"{change.what}: {change.before} -> {change.after}" for change in values]
    lines += summary
    for source, target, before, after in rewrites:
        lines += ["", f"{source} (to {target})", f"- {before}", f"+ {after}"]
    print(*map(visible, lines), sep="\n")


@app.command(cls=Command)
def rollback(
    number: Annotated[
        int | None,
        typer.Argument(
            metavar="NUMBER", help="Any release on disk. By default, the last intact one before the live one."
        ),
    ] = None,
) -> None:
    """Make an earlier release live again."""
    from restyle.releases.store import Releases
    from restyle.releases.wording import headline

    print(headline(Releases().roll_back(number)))
