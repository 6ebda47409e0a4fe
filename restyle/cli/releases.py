"""`restyle releases`: the history, and the way back."""

from typing import Annotated

import typer

from restyle.cli.commands import Command
from restyle.errors import RestyleError

app = typer.Typer(rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def releases(context: typer.Context) -> None:
    """List what was released and refused, or roll back."""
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
