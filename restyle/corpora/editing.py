"""Changing one value in `params.yaml`, and leaving its comments and layout as they are."""

import json
from collections.abc import Sequence
from typing import Any

import yaml


def set_value(text: str, keys: Sequence[str], value: Any) -> str:
    """The YAML `text` with `value` at `keys`. The last key is added if it is new."""
    parent: Any = yaml.compose(text, yaml.SafeLoader)
    for name in keys[:-1]:
        _, parent = _entries(parent)[name]
    if keys[-1] in (entries := _entries(parent)):
        key, old = entries[keys[-1]]
        if _is_block(old) and value:
            return text[: old.start_mark.index] + _block(value, old) + text[_end(old) :]
        return f"{text[: key.end_mark.index]}: {_flow(value)}{text[_end(old) :]}"
    if not _is_block(parent):
        siblings = yaml.safe_load(text[parent.start_mark.index : _end(parent)]) or {}
        return set_value(text, keys[:-1], siblings | {keys[-1]: value})
    end = (text + "\n").index("\n", _end(parent))  # past any comment on the last entry's line
    return f"{text[:end]}\n{' ' * parent.start_mark.column}{_block({keys[-1]: value}, parent)}{text[end:]}"


def _entries(node: yaml.Node) -> dict[str, tuple[yaml.Node, yaml.Node]]:
    return (
        {key.value: (key, value) for key, value in node.value} if isinstance(node, yaml.MappingNode) else {}
    )


def _is_block(node: yaml.Node) -> bool:
    return isinstance(node, yaml.MappingNode) and not node.flow_style


def _end(node: yaml.Node) -> int:
    """Where a value's own text ends. A block's end mark lies beyond the comments that follow it."""
    return _end(node.value[-1][1]) if _is_block(node) else node.end_mark.index


def _block(mapping: dict[str, Any], place: yaml.Node) -> str:
    entries = (f"{_flow(key)}: {_flow(value)}" for key, value in mapping.items())
    return f"\n{' ' * place.start_mark.column}".join(entries)


def _flow(value: Any) -> str:
    # DVC reads YAML 1.2, in which more unquoted strings (1e5, 09) are numbers than PyYAML knows.
    if isinstance(value, str) and not (value[:1].isalpha() and value.isprintable()):
        return json.dumps(value, ensure_ascii=False)
    return yaml.safe_dump([value], default_flow_style=True, sort_keys=False, width=10**6, allow_unicode=True)[
        1:-2
    ]
