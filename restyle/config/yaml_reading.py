"""YAML 1.2, as DVC reads and writes it, at the speed of libyaml."""

import re
from typing import Any

import yaml

# Under PyYAML's own rules, which are YAML 1.1's, these are booleans, numbers in base 60 and an error.
_TEXT_SINCE_1_2 = re.compile(r"yes|no|on|off|=|[-+]?\d[\d_]*(:\d+)+(\.[\d_]*)?", re.IGNORECASE)


class _Loader(yaml.CSafeLoader):
    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        if kind is yaml.ScalarNode and _TEXT_SINCE_1_2.fullmatch(value):
            return self.DEFAULT_SCALAR_TAG
        return super().resolve(kind, value, implicit)


def parse_yaml(text: str | bytes) -> Any:
    return yaml.load(text, _Loader)
