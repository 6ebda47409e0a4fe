"""Bringing a workspace up to date. Each file is replaced whole, and any step can be done twice."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from restyle.artifacts import layout
from restyle.artifacts.disk import write_text
from restyle.config.editing import as_yaml, with_values
from restyle.config.migration import users_comments
from restyle.config.params import FORMAT, Params, checked, read_params
from restyle.config.presets import Key, merged, nested
from restyle.config.yaml_reading import parse_yaml
from restyle.distillation.cache_stamp import renew_cache_stamp
from restyle.errors import warn
from restyle.workspace.links import restore_links
from restyle.workspace.pipeline import renew_pipeline
from restyle.workspace.plugins import ignored_methods, link_plugins
from restyle.workspace.settling import unsettled

# DVC makes stages of these, and fails if one is absent.
LOOPED_OVER: dict[Key, Any] = {
    ("variants",): {},
    ("external",): {},
    ("pairs", "systems"): [],
    ("evaluation", "extra_judges"): {},
}
HEADER = (
    "# What you have decided. `restyle config` shows every other setting, and you can add any of them here.\n"
)

_BEFORE_MIGRATION = "params.format-1.yaml"


def upgrade(root: Path) -> Params:
    """Nothing is written unless the settings are valid."""
    root = root.resolve()
    path, user = root / layout.PARAMS, read_params(root / layout.PARAMS)
    params, text = checked(user), path.read_bytes().decode(errors="surrogateescape")
    lacking = {
        key: empty
        for key, empty in LOOPED_OVER.items()
        if key[-1] not in (user.get(key[0], {}) if key[1:] else user)
    }
    if parse_yaml(path.read_bytes())["format"] < FORMAT:
        _migrate(path, text, merged(user, nested(lacking.items())))
    elif lacking:
        _store(path, lacking)
    renew_pipeline(root, params)
    restore_links(root, params.data.style_path)
    link_plugins(root, params)
    renew_cache_stamp(root)
    for text in ignored_methods(params):
        warn(text)
    if settled := unsettled(root, params):
        params = _store(path, settled)
        listed = "; ".join(f"{'.'.join(key)}: {value}" for key, value in settled.items())
        print(f"{path.name} now holds what was worked out from your data: {listed}.", file=sys.stderr)
    return params


def _migrate(path: Path, old: str, values: Mapping[str, Any]) -> None:
    text = HEADER + as_yaml(values)
    if comments := users_comments(old):
        text += "\n# Your comments, with the lines that they were on:\n"
        text += "".join(f"# {line.strip().removeprefix('#').strip()}\n" for line in comments)
    write_text(path.with_name(_BEFORE_MIGRATION), old)
    write_text(path, text.replace("\n", "\r\n") if "\r\n" in old else text)
    print(
        f"{path.name} now holds only what you decided, and every other setting follows today's defaults. "
        f"The file as it was is {_BEFORE_MIGRATION}.",
        file=sys.stderr,
    )


def _store(path: Path, values: Mapping[Key, Any]) -> Params:
    text = with_values(path.read_bytes().decode(), values)
    params = checked(parse_yaml(text))
    write_text(path, text)
    return params
