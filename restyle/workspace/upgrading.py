"""Bringing a workspace up to date. Each file is replaced whole, and any step can be done twice."""

import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from restyle.artifacts import layout
from restyle.artifacts.disk import write_text
from restyle.config.params import Params, checked, read_params
from restyle.config.yaml_reading import parse_yaml
from restyle.distillation.cache_stamp import renew_cache_stamp
from restyle.errors import RestyleError
from restyle.method import METHODS, config_class, decoding_class
from restyle.workspace.links import restore_links
from restyle.workspace.pipeline import renew_pipeline
from restyle.workspace.settling import unsettled

# A wheel has the file inside the package; a checkout has it beside.
DEFAULTS = next(
    filter(Path.exists, (folder / layout.PARAMS for folder in (layout.PACKAGE, layout.PACKAGE.parent)))
)

_NO_DEFAULT = {("format",), ("code",), ("preset",), ("data",), ("data", "benchmark"), ("systems",)}
_USERS_OWN = {
    "systems",
    "variants",
    "external",
    "extra_judges",
    "mix",
    "describe",
}  # in which an absent entry is a choice

Key = tuple[str, ...]


def upgrade(root: Path) -> Params:
    """Nothing is written unless the settings are then valid, so a misspelt key gains no twin."""
    root = root.resolve()
    path, raw = root / layout.PARAMS, read_params(root / layout.PARAMS)
    try:
        lacking = dict(_lacking(raw, _defaults_for(raw), set()))
    except (AttributeError, KeyError, TypeError):  # not the shape of our settings, as `checked` will say
        lacking = {}
    params = _store(path, lacking) if lacking else checked(raw)
    if lacking:
        print(f"{path.name} has gained the defaults of {', '.join(map('.'.join, lacking))}.", file=sys.stderr)
    renew_pipeline(root, params)
    restore_links(root)
    renew_cache_stamp(root)
    if settled := unsettled(root, params):
        params = _store(path, settled)
        listed = "; ".join(f"{'.'.join(key)}: {value}" for key, value in settled.items())
        print(f"{path.name} now holds what was worked out from your data: {listed}.", file=sys.stderr)
    return params


def _store(path: Path, values: Mapping[Key, Any]) -> Params:
    from ruamel.yaml import YAMLError

    from restyle.config.editing import with_values

    try:
        text = with_values(path.read_bytes().decode(), values)
    except (YAMLError, UnicodeError) as error:
        raise RestyleError(f"{path.name} is not valid YAML: {' '.join(str(error).split())}") from error
    params = checked(parse_yaml(text))
    write_text(path, text)
    return params


def _defaults_for(raw: Any) -> dict[str, Any]:
    """A preset of the user's own follows `standard`. A method that has no entry has its classes' defaults."""
    defaults = read_params(DEFAULTS)
    presets = defaults["presets"]
    presets |= {name: presets["standard"] for name in raw["presets"] if name not in presets}
    for name, preset in raw["presets"].items():  # the workspace's own suit its language
        if "splice" in presets[name] and "vectors" in preset.get("checker", ()):
            presets[name] = presets[name] | {
                "splice": presets[name]["splice"] | {"vectors": preset["checker"]["vectors"]}
            }
    for method in {system["method"] for system in raw["systems"].values()} & {*METHODS} - {
        *defaults["decoding"]
    }:
        defaults["decoding"][method] = decoding_class(method)().model_dump(mode="json")
        for preset in presets.values():
            preset[method] = config_class(method)().model_dump(mode="json")
    return defaults


def _lacking(
    own: Mapping[str, Any], defaults: Mapping[str, Any], seen: set[int], at: Key = ()
) -> Iterator[tuple[Key, Any]]:
    seen.add(id(own))  # a section that YAML's anchors share is completed once, where it was written
    for name, default in defaults.items():
        key = (*at, name)
        if name not in own:
            if key not in _NO_DEFAULT:
                yield key, default
        elif (
            name not in _USERS_OWN
            and isinstance(default, dict)
            and isinstance(own[name], dict)
            and id(own[name]) not in seen
        ):
            yield from _lacking(own[name], default, seen, key)
