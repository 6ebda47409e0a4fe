"""The YAML or TOML that opens a page of a static site."""

import re
from itertools import islice

_OPENING = re.compile(r"\s*+(?:(?P<rule>---)|---(?:yaml|toml|json|js)|(?P<toml>\+\+\+))[ \t]*+(?=\r?\n)")
_YAML_END = re.compile(r"\n(?:---|\.\.\.)[ \t]*+(?=\r?\n|\Z)")
_TOML_END = re.compile(r"\n\+\+\+[ \t]*+(?=\r?\n|\Z)")
# A key right under the fence, or only comments. The rest need not parse, as when a template fills it in.
_PLAINLY_DATA = re.compile(r"""\r?(?>(?:\n#[^\n]*+)*)(?:\n[\w"'.-]++ ?[:=]|\Z)""")
_MOST_EVENTS = 100  # enough to tell data from prose, and PyYAML is slow on deep nesting


def front_matter_end(text: str) -> int:
    """0 if there is none, as when prose stands between two thematic breaks."""
    if not (opening := _OPENING.match(text)):
        return 0
    if not (closing := (_TOML_END if opening["toml"] else _YAML_END).search(text, opening.end())):
        return 0
    body = text[opening.end() : closing.start()]
    return closing.end() if not opening["rule"] or _PLAINLY_DATA.match(body) or _is_mapping(body) else 0


def _is_mapping(body: str) -> bool:
    import yaml  # few texts need it

    try:
        events = list(islice(yaml.parse(body), _MOST_EVENTS))
    except (yaml.YAMLError, ValueError, OverflowError):  # the last two for an escape beyond Unicode
        return False
    return any(isinstance(event, yaml.MappingStartEvent) for event in events[:3])
