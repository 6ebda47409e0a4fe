"""Before 3.11.5, and so on Debian 12, Python matches a possessive group wrongly. An atomic group is right."""

import importlib
import re
from re import _constants, _parser

from imports import MODULES


def possessive_groups(node):
    if isinstance(node, tuple) and node and node[0] is _constants.POSSESSIVE_REPEAT:
        body = node[1][2]
        if len(body) > 1 or body[0][0].name not in ("LITERAL", "NOT_LITERAL", "ANY", "IN"):
            yield body
    if isinstance(node, tuple | list | _parser.SubPattern):
        for child in node:
            yield from possessive_groups(child)


def test_no_pattern_has_a_possessive_group():
    assert list(possessive_groups(_parser.parse(r"a*+(?:b|(?:cd)++)"))) != []
    modules = [name for name, path in MODULES.items() if "re.compile(" in path.read_text()]
    patterns = {
        f"{module}.{name}": value
        for module in modules
        for name, value in vars(importlib.import_module(module)).items()
        if isinstance(value, re.Pattern)
    }
    parsed = {name: _parser.parse(value.pattern, value.flags) for name, value in patterns.items()}
    assert [name for name, tree in parsed.items() if any(possessive_groups(tree))] == []
