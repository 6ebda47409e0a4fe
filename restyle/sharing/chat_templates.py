"""Recast's prompts as other programs' chat templates.

Each wraps the last user message as in training, and drops the earlier ones, since the student never saw a
conversation. A system message that is a style's name chooses that style. The default is the last one.
"""

from collections.abc import Callable, Mapping
from pathlib import Path

from restyle.artifacts.disk import read_json
from restyle.models.recast.files import SETTINGS
from restyle.models.recast.prompting import TEXT
from restyle.rewriting.folder import WEIGHTS, Manifest

_JINJA_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "\r": r"\r"})  # llama.cpp has no \u


def templates_of(model: Path, manifest: Manifest) -> dict[str, str]:
    """By the styles that it offers. Only a recast of format 3 has any."""
    settings = read_json(model / WEIGHTS / SETTINGS) if manifest.method == "recast" else {}
    if "templates" not in settings:
        return {}
    return {style: settings["templates"][manifest.styles.index(style)] for style in manifest.offered}


def jinja_template(templates: Mapping[str, str], *, strict: bool) -> str:
    """If `strict`, any other system message is an error. llama.cpp tries one, and would not start."""
    wrapped = _wrapped(templates, _jinja_string, "{{- %s + chat.text + %s -}}")
    error = _jinja_string(f"a system message must be the name of a style: {', '.join(templates)}")
    lines = [
        '{%- set chat = namespace(style="", text="") -%}',
        "{%- for message in messages -%}",
        '{%- if message.role == "system" -%}{%- set chat.style = message.content -%}{%- endif -%}',
        '{%- if message.role == "user" -%}{%- set chat.text = message.content -%}{%- endif -%}',
        "{%- endfor -%}",
        *(
            f"{{%- {'elif' if number else 'if'} chat.style == {style} -%}}{prompt}"
            for number, (style, prompt) in enumerate(wrapped.items())
        ),
        *([f"{{%- elif chat.style -%}}{{{{- raise_exception({error}) -}}}}"] if strict else []),
        f"{{%- else -%}}{[*wrapped.values()][-1]}{{%- endif -%}}",
    ]
    return "\n".join(lines)


def go_template(templates: Mapping[str, str]) -> str:
    """For Ollama."""
    *others, (_, default) = _wrapped(templates, _go_string, "{{- %s }}{{ $text }}{{ %s -}}").items()
    lines = [
        '{{- $text := "" -}}',
        '{{- range .Messages }}{{ if eq .Role "user" }}{{ $text = .Content }}{{ end }}{{ end -}}',
        *(f"{{{{- if eq .System {style} }}}}{prompt}{{{{ else -}}}}" for style, prompt in others),
        default + "{{ end }}" * len(others),
    ]
    return "\n".join(lines)


def _wrapped(templates: Mapping[str, str], string: Callable[[str], str], form: str) -> dict[str, str]:
    """Names and descriptions are the user's, so they are only ever inside string literals."""
    return {
        string(style): form % tuple(map(string, template.rpartition(TEXT)[::2]))
        for style, template in templates.items()
    }


def _jinja_string(text: str) -> str:
    return f'"{text.translate(_JINJA_ESCAPES)}"'


def _go_string(text: str) -> str:
    """It has no quotation mark inside, since three would end the Modelfile's TEMPLATE."""
    spelt = (c if c.isprintable() and c not in '"\\' else rf"\U{ord(c):08x}" for c in text)
    return '"' + "".join(spelt).replace(r"\U0000000a", r"\n") + '"'
