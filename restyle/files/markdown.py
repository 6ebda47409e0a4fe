"""Keeping a user's text as text in the Markdown that we write."""

import re


def escaped_for_markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&$~])", r"\\\1", text)
