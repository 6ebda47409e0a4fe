"""From format 1 of `params.yaml`, which had every default written out, to what the user decided."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from restyle.config.presets import PRESETS, Key, layers_of, leaves, nested, section
from restyle.config.yaml_reading import parse_yaml

_RELEASES = Path(__file__).with_name("format_1")  # the file that each release of that format gave users
_DECIDED = ("preset", "data", "systems", "variants", "external")  # of which no value was ever a default
_GONE = {"code", "skip_markup", "bolted_on", "repeated", "company"}
_GONE_FROM = {
    "recast": {"rounds", "sentences", "revision", "critic", "margin", "style", "steer"},
    "splice": {"vectors", "clauses", "boldness"},  # whose systems become recast's, and keep their names
}
_COMMENT = re.compile(r"(?<!\S)#.*")
_ABSENT = object()


def migrated(old: Mapping[str, Any]) -> dict[str, Any]:
    """A value that its release wrote gives way to today's default. Every other value stays."""
    values = dict(leaves(old)) | _unsampled_operators(old)
    values = {key: value for key, value in values.items() if not _is_gone(key, values)}
    values |= {key: "recast" for key, value in values.items() if (key[-1], value) == ("method", "splice")}
    written, today = _written_by_its_release(values), _today(old)

    def is_decided(key: Key, value: Any) -> bool:
        if key[0] in _DECIDED:
            return value != today.get(key, (None,))[0] if key[:-1] == ("data",) else True
        if key in today:
            default, is_stock = today[key]
            # `init` wrote a language's values and a paper's decoding, so there any other value is a choice.
            if value == default or not is_stock:
                return value != default
        return written.get(key, _ABSENT) != value

    kept = nested((key, value) for key, value in values.items() if is_decided(key, value))
    for preset in section(old, "presets").keys() - set(PRESETS):  # the user's own, even with no difference
        kept.setdefault("presets", {}).setdefault(preset, {})
    return {"format": 2} | {name: value for name, value in kept.items() if name != "format"}


def users_comments(text: str) -> list[str]:
    """The lines of a file of format 1 that have a comment of the user's."""
    ours = {
        comment.strip()
        for file in _RELEASES.glob("*.yaml")
        for comment in _COMMENT.findall(file.read_text("utf-8"))
    }
    return [
        line
        for line in text.splitlines()
        if (found := _COMMENT.search(line)) and found[0].strip() not in ours
    ]


def _is_gone(key: Key, values: Mapping[Key, Any]) -> bool:
    method: str | None = None
    setting = ""
    match key:
        case ("presets", _, method, setting, *_) | ("decoding", method, setting, *_):
            pass
        case ("systems", name, setting, *_):
            method = values.get(("systems", name, "method"))
        case ("variants", name, setting, *_):
            method = values.get(("systems", str(values.get(("variants", name, "system"))), "method"))
    if setting in _GONE_FROM.get(str(method), ()):
        return True
    return key[-1] in _GONE and key[:-1] in ((), ("data",), (*key[:-2], "score"))


def _unsampled_operators(old: Mapping[str, Any]) -> dict[Key, Any]:
    """An operator that PTO's `mix` left out was never sampled. It would now get its default."""
    mixes = (key[:4] for key, _ in leaves(old) if key[0] == "presets" and key[2:4] == ("pto", "mix"))
    return {
        (*mix, operator): 0
        for mix in set(mixes)
        for operator in ("IF", "IB", "Rep", "DC", "DF", "DB", "Skip")
        if operator not in section(old["presets"][mix[1]]["pto"], "mix")
    }


def _written_by_its_release(values: Mapping[Key, Any]) -> dict[Key, Any]:
    """That of the release that it agrees with most. An upgrade then added the keys of the later one."""
    releases = [dict(leaves(parse_yaml(file.read_bytes()))) for file in sorted(_RELEASES.glob("*.yaml"))]
    disputed = [key for key, value in releases[0].items() if releases[-1].get(key, value) != value]
    maker = max(releases[::-1], key=lambda stock: sum(values.get(key) == stock[key] for key in disputed))
    return releases[-1] | maker


def _today(old: Mapping[str, Any]) -> dict[Key, tuple[Any, bool]]:
    """Each value that this workspace gets unasked, and whether format 1 had it in every workspace."""
    found = {}
    for preset in dict.fromkeys([*section(old, "presets"), old.get("preset")]):
        for source, values in layers_of({**old, "preset": preset})[:-1]:
            for key, value in leaves(values):
                if key[0] == "presets":
                    found[key] = value, not source.startswith("language")
                elif preset == old.get("preset"):
                    found[key] = value, source.startswith("default")
    return found
