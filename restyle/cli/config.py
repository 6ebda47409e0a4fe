from typing import Annotated

from typer import Argument, echo

from restyle.errors import RestyleError


def config(
    key: Annotated[
        str | None, Argument(metavar="KEY", help="Show only the settings with this in their name, as `pto`.")
    ] = None,
) -> None:
    """Show each setting's value, and where it came from."""
    import json

    from restyle.config.sources import settings_with_sources

    found = [setting for setting in settings_with_sources() if f".{key}." in f".{setting.name}." or not key]
    if not found:
        raise RestyleError(f"no setting in use has {key!r} in its name; `restyle config` lists them all")
    for name, value, source in found:
        echo(f"{f'{name}: {json.dumps(value, ensure_ascii=False)}':64}  # {source}")
