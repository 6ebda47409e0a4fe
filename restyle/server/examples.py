"""A request to copy, in one of the served model's own styles."""

import copy
import json
import shlex
from collections.abc import Sequence
from typing import Any


def example(styles: Sequence[str]) -> dict[str, Any]:
    return {"texts": ["The staff were rude."], "to": styles[-1]}


def with_example(description: dict[str, Any], styles: Sequence[str]) -> dict[str, Any]:
    """A copy of the OpenAPI description, since FastAPI keeps it and a release may bring other styles."""
    description = copy.deepcopy(description)
    body = description["paths"]["/transfer"]["post"]["requestBody"]
    body["content"]["application/json"]["schema"]["examples"] = [example(styles)]
    return description


def curl_line(url: str, body: dict[str, Any] | None = None, *, with_token: bool) -> str:
    words = ["curl", shlex.quote(url)]
    if with_token:
        words += ["-H", '"Authorization: Bearer $RESTYLE_TOKEN"']
    if body:  # `--json` is shorter, but needs curl 7.82
        words += ["-H", "'Content-Type: application/json'"]
        words += ["-d", shlex.quote(json.dumps(body, ensure_ascii=False))]
    return " ".join(words)
