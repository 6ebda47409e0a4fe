"""`restyle releases`: the history, and the way back."""

from typing import Annotated

import typer

from restyle.cli.usage import Command

app = typer.Typer(rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def releases(context: typer.Context) -> None:
    """List what was released and refused, or roll back."""
    if context.invoked_subcommand:
        return
    from restyle.releases.store import Releases
    from restyle.releases.wording import history

    store = Releases()
    if events := store.events():
        print(history(events, store.live(), store.on_disk()))
    else:
        print(f"There is no release in {store.root.resolve()}. `restyle retrain` makes one.")


@app.command(cls=Command)
def rollback(
    number: Annotated[
        int | None,
        typer.Argument(
            metavar="NUMBER", help="Any release on disk. By default, the one that the live one replaced."
        ),
    ] = None,
) -> None:
    """Make an earlier release live again."""
    from restyle.releases.store import Releases
    from restyle.releases.wording import headline

    print(headline(Releases().roll_back(number)))
