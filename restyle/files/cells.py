"""A cell's value as a text to rewrite or learn from, and as text or JSON that holds all of it."""

import json
import math
import re
from base64 import b64encode
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from restyle.errors import RestyleError

_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029]")  # terminal controls, and line ends to some readers
_encode = json.JSONEncoder(ensure_ascii=False).encode


class JsonNumber(str):
    """A number as JSON spelled it. A float would round `0.10000000000000000001`, and overflow on `1e400`."""

    __slots__ = ()


@dataclass(frozen=True)
class UncomputedFormula:
    """A workbook's formula with no stored value. It is an error only if its cell is used."""

    place: str
    formula: str

    def error(self) -> RestyleError:
        return RestyleError(
            f"{self.place} has a formula with no stored value: "
            "open the workbook in a spreadsheet, recalculate it and save it"
        )


def as_text(value: Any) -> str:
    """A cell as a person would type it, so that the labels `1` and `1.0` are one."""
    if isinstance(value, JsonNumber):
        return str(value) if value.lstrip("-").isdigit() else as_text(float(value))
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="replace").decode()  # JSON's half emoji
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, UncomputedFormula):
        raise value.error()
    if value is None or value != value:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def as_exact_text(value: Any) -> str:
    """For a format that lacks the value's type. Bytes are in Base64, and nested values in JSON."""
    if isinstance(value, str):
        return str(value) if value.isascii() else value.encode(errors="backslashreplace").decode()
    if isinstance(value, float):
        return _encode(value).removesuffix(".0")
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, bytes):
        return b64encode(value).decode()
    if isinstance(value, list | tuple | dict):
        return as_exact_text(as_json(value))
    return as_text(value)


def as_json(value: Any) -> str:
    """Always valid: what JSON has no type for, NaN and the infinities included, is a string."""
    return _UNSAFE_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", _json(value))


def _json(value: Any) -> str:
    """The standard encoder cannot be given a number's digits, and writes a bare NaN."""
    if isinstance(value, str):
        return value if isinstance(value, JsonNumber) else _encode(value)
    if isinstance(value, float) and math.isfinite(value):
        return float.__repr__(value)
    if isinstance(value, int):
        return str(value).lower()
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_encode(key)}: {_json(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_json, value)) + "]"
    return "null" if value is None else _encode(as_exact_text(value))
