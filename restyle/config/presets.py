"""The layers that settings are resolved from: the defaults, the preset, the language and `params.yaml`.

Sizes, budgets and decoding are in a `presets.yaml` beside their code. Any other default is in its class.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from restyle.artifacts import layout
from restyle.config.yaml_reading import parse_yaml
from restyle.corpora.settings import NOT_IN_ENGLISH
from restyle.method import METHODS

PRESETS = ("quick", "standard", "faithful", "paper")
STANDARD, FAITHFUL = "standard", "faithful"
SHARED_SECTIONS = ("pretrain", "judges", "checker", "teacher")  # of a preset, besides one for each method

Key = tuple[str, ...]
Layer = tuple[str, dict[str, Any]]  # its source, and its values as they would stand in `params.yaml`


def layers_of(user: Mapping[str, Any]) -> list[Layer]:
    """Each overrides those before it. A preset of the user's own has no layer, so it follows the defaults."""
    preset, data = str(user.get("preset", STANDARD)), section(user, "data")
    language = NOT_IN_ENGLISH.get(str(data.get("benchmark"))) or data.get("language") or "en"
    entries = {"defaults": "default", preset: f"preset {preset}"}
    if language != "en":
        entries |= dict.fromkeys(("multilingual", f"multilingual {preset}"), f"language {language}")
    overrides = section(section(user, "presets"), preset)
    layers = []
    for entry, source in entries.items():
        for folder, file in _files().items():
            method = folder.removeprefix("models/")
            if preset == FAITHFUL and method in METHODS and not (FAITHFUL in file or method in overrides):
                continue
            if entry in file:
                layers.append((f"{source}, {folder}/presets.yaml", _placed(file[entry], method, preset)))
    return [*layers, (layout.PARAMS.name, {**user, "presets": {preset: overrides}})]


def resolve(user: Mapping[str, Any]) -> dict[str, Any]:
    """Only the preset in use is left under `presets`."""
    values: dict[str, Any] = {}
    for _, layer in layers_of(user):
        values = merged(values, layer)
    return values


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    values = dict(base)
    for key, value in changes.items():
        is_nested = isinstance(value, dict) and isinstance(base.get(key), dict)
        values[key] = merged(base[key], value) if is_nested else value
    return values


def section(values: Mapping[str, Any], name: str) -> dict[str, Any]:
    """Empty if it is absent or no mapping, which validation then reports."""
    found = values.get(name)
    return found if isinstance(found, dict) else {}


def leaves(values: Mapping[str, Any], at: Key = ()) -> Iterator[tuple[Key, Any]]:
    for name, value in values.items():
        if isinstance(value, dict) and value:
            yield from leaves(value, (*at, name))
        else:
            yield (*at, name), value


def nested(values: Iterable[tuple[Key, Any]]) -> dict[str, Any]:
    """The reverse of `leaves`."""
    tree: dict[str, Any] = {}
    for key, value in values:
        for name in reversed(key):
            value = {name: value}
        tree = merged(tree, value)
    return tree


def _placed(entry: Mapping[str, Any], method: str, preset: str) -> dict[str, Any]:
    places: dict[str, Key] = {name: ("presets", preset, name) for name in SHARED_SECTIONS}
    places |= {"training": ("presets", preset, method), "decoding": ("decoding", method)}
    return nested((places.get(name, (name,)), values) for name, values in entry.items())


@cache
def _files() -> dict[str, dict[str, Any]]:
    folders = ("nn", "quality", "metrics", "distillation", *(f"models/{method}" for method in METHODS))
    paths = {folder: layout.PACKAGE / folder / "presets.yaml" for folder in folders}
    return {folder: parse_yaml(path.read_bytes()) for folder, path in paths.items() if path.exists()}
