"""The layers that settings are resolved from: the defaults, the preset, the language and `params.yaml`.

Sizes, budgets and decoding are in a `presets.yaml` beside their code. Any other default is in its class.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

import yaml

from restyle.artifacts import layout
from restyle.config.yaml_reading import parse_yaml
from restyle.corpora.settings import NOT_IN_ENGLISH
from restyle.method import METHODS, is_method, method_named
from restyle.metrics.custom import metric_named
from restyle.runtime.plugins import Plugin, plugin_named, plugin_names

PRESETS = ("quick", "standard", "faithful", "paper")
STANDARD, FAITHFUL = "standard", "faithful"
SHARED_SECTIONS = ("pretrain", "judges", "checker", "teacher")  # of a preset, besides one for each method

Key = tuple[str, ...]
Layer = tuple[str, dict[str, Any]]  # its source, and its values as they would stand in `params.yaml`
_File = tuple[
    str, str, dict[str, Any]
]  # the folder of a presets.yaml, its method if it has one, and its entries


def layers_of(user: Mapping[str, Any]) -> list[Layer]:
    """Each overrides those before it. A preset of the user's own has no layer, so it follows the defaults."""
    preset, data = str(user.get("preset", STANDARD)), section(user, "data")
    language = NOT_IN_ENGLISH.get(str(data.get("benchmark"))) or data.get("language") or "en"
    entries = {"defaults": "default", preset: f"preset {preset}"}
    if language != "en":
        entries |= dict.fromkeys(("multilingual", f"multilingual {preset}"), f"language {language}")
    overrides = section(section(user, "presets"), preset)
    files, layers = [*_our_files(), *_plugins_files(user)], []
    for entry, source in entries.items():
        for folder, method, file in files:
            if preset == FAITHFUL and method and not (FAITHFUL in file or method in overrides):
                continue
            if entry in file:
                layers.append((f"{source}, {folder}/presets.yaml", _placed(file[entry], method, preset)))
    decided = {**user, "presets": {preset: overrides}}
    if metrics := section(user, "metrics"):  # a name alone will do
        decided["metrics"] = {name: {} if values is None else values for name, values in metrics.items()}
    return [*layers, (layout.PARAMS.name, decided)]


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
def _our_files() -> list[_File]:
    folders = dict.fromkeys(("nn", "quality", "metrics", "distillation"), "")
    folders |= {f"models/{method}": method for method in METHODS}
    paths = {folder: layout.PACKAGE / folder / "presets.yaml" for folder in folders}
    return [
        (name, folders[name], parse_yaml(path.read_bytes())) for name, path in paths.items() if path.exists()
    ]


def _plugins_files(user: Mapping[str, Any]) -> Iterator[_File]:
    """Only of the plugins that the user names, and of each file only the values that are that plugin's."""
    systems = section(user, "systems")
    named = (section(systems, system).get("method") for system in systems)
    for name in dict.fromkeys(str(name) for name in named if is_method(name) and name not in METHODS):
        method_named(name)
        folder, file = _file_of(plugin_named("method", name))
        own = ("training", "decoding")
        yield folder, name, {entry: {k: file[entry][k] for k in own if k in file[entry]} for entry in file}
    for name in (name for name in section(user, "metrics") if name in plugin_names("metric")):
        metric_named(name)
        folder, file = _file_of(plugin_named("metric", name))
        values = {entry: section(section(file[entry], "metrics"), name) for entry in file}
        yield folder, "", {entry: {"metrics": {name: values[entry]}} for entry in file}


def _file_of(plugin: Plugin) -> tuple[str, dict[str, Any]]:
    path = plugin.file.with_name("presets.yaml")
    try:
        file = (parse_yaml(path.read_bytes()) if path.exists() else None) or {}
    except (yaml.YAMLError, ValueError) as error:
        raise plugin.fault(f"has a {path} that is not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(file, dict) or not all(map(_is_plugins_entry, file.values())):
        raise plugin.fault(
            f"must have only mappings named training, decoding or metrics in each entry of {path}"
        )
    return (plugin.module.__package__ or plugin.distribution).replace(".", "/"), file


def _is_plugins_entry(entry: Any) -> bool:
    return isinstance(entry, dict) and all(
        name in ("training", "decoding", "metrics") and isinstance(values, dict)
        for name, values in entry.items()
    )
