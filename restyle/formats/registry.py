"""Which format a file has, by its name."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from restyle.formats import (
    android,
    html_languages,
    json_strings,
    markdown,
    plain_text,
    po,
    subtitles,
    xliff,
    yaml_strings,
)
from restyle.formats.segment import Segment, Unsupported
from restyle.text.markup.markdown import mark_markdown
from restyle.text.markup.marks import Marks
from restyle.text.tokens import Span, word_set


class Format(NamedTuple):
    segments: Callable[[str], Iterable[Segment]]  # in the file's order. It may raise `Malformed`.
    is_page: bool = False  # so its paragraphs may be wrapped again, and its name alone is no locale
    holds_data: bool = False  # so a lone word may be a setting
    has_labels: bool = True  # so a few words with no stop are a button or a heading, and not speech
    names_encoding: bool = False
    has_hash_comments: bool = False
    entries: Callable[[str], Iterable[Span]] = lambda source: ()  # what a comment may be above, texts or not
    mark_code: Callable[[str, Marks], None] | None = None  # in which a comment is an example


_YAML = Format(yaml_strings.segments, holds_data=True, has_hash_comments=True, entries=yaml_strings.entries)
_MARKDOWN = Format(markdown.segments, is_page=True, mark_code=partial(mark_markdown, surely=True))
_EXTENSION = Format(json_strings.extension_segments, holds_data=True)
_FORMATS = {
    ".po": Format(po.segments, names_encoding=True, has_hash_comments=True, entries=po.entries),
    **dict.fromkeys((".json", ".arb"), Format(json_strings.segments, holds_data=True)),
    **dict.fromkeys((".yaml", ".yml"), _YAML),
    **dict.fromkeys((".xlf", ".xliff"), Format(xliff.segments, names_encoding=True, entries=xliff.entries)),
    ".xml": Format(android.segments, names_encoding=True, entries=android.entries),
    **dict.fromkeys((".md", ".markdown"), _MARKDOWN),
    **dict.fromkeys((".html", ".htm"), Format(html_languages.segments, is_page=True, names_encoding=True)),
    ".srt": Format(subtitles.segments, has_labels=False),
    ".txt": Format(
        plain_text.segments, is_page=True, has_labels=False, has_hash_comments=True, mark_code=mark_markdown
    ),
}
_CODE = "c cc cpp cs css go h hpp java js jsx kt m mdx php pl py rb rs scala sh sql svelte swift ts tsx vue"
_REFUSED = {
    **dict.fromkeys((f".{suffix}" for suffix in word_set(_CODE)), "source code"),
    **dict.fromkeys((".tex", ".ltx", ".sty", ".cls", ".bib"), "LaTeX"),
    **dict.fromkeys((".rst", ".rest"), "reST"),
    ".pot": "gettext template",
}
# These have a format that is read, but their words are commands or are not a team's to change.
_NOT_PROSE = re.compile(
    r"""
      (?: package(?:-lock)? | composer | [tj]sconfig(?:\..+)? ) \.json
    | (?: (?:docker-)?compose(?:\..+)? | dvc | params | prefect | mkdocs | pnpm-lock | environment ) \.ya?ml
    | (?: requirements.* | constraints | cmakelists | robots ) \.txt
    | (?: licen[cs]e | copying | notice ) (?:-.+)? \.(?:txt|md)
    """,
    re.VERBOSE | re.IGNORECASE,
)


def format_of(path: Path) -> Format:
    suffix = path.suffix.lower()
    if _NOT_PROSE.fullmatch(path.name):
        raise Unsupported("configuration or licence")
    if suffix == ".xml" and "donottranslate" in path.stem.lower().replace("_", ""):
        raise Unsupported("not to be translated")
    if path.absolute().match("_locales/*/messages.json"):
        return _EXTENSION
    if suffix not in _FORMATS:
        raise Unsupported(_REFUSED.get(suffix, "unknown format"))
    return _FORMATS[suffix]
