"""The code in HTML's templates: Jinja, Django, Liquid, Hugo, Handlebars, ERB and PHP.

It runs before the HTML is read, so a `>` or a quote in it ends no tag. Each engine's own parser knows only
its dialect, and rejects tags that it was not told of.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from restyle.text.markup.html import mark_html
from restyle.text.markup.marks import Kind, Marks

_OPENER = re.compile(r"\{[{%#:]|<[%?]")
# Each search stops at the next opener of its kind, or takes all that it has read, so the time is linear.
_CODE = re.compile(
    r"""
      (?P<statement>
        \{\{% [^{}]*+ (?<=%) \}\}                                     # Hugo's {{% note %}}
      | \{\{[\#/] [^{}]*+ \}\}                                        # Handlebars' {{#if a}} and {{/if}}
      | \{% (?>(?: [^{%]++ | \{(?!%) | %(?!\}) )*) %\}
      | \{[\#:] [^\n{}]*+ \}                                          # {# comment #}, and {: #anchor }
      | \{\# (?>(?: [^{\#]++ | \{(?!\#) | \#(?!\}) )*) \#\}
      )
    | \{\{ [^{}]*+ \}\}
    | <% (?>(?: [^<%]++ | <(?!%) | %(?!>) )*) %>
    | (?P<script>
        <\? (?: (?i:php)\b | = )                                      # which needs no end at a file's end
        (?>(?: ' (?>(?: [^'\\]++ | \\. )*) '? | " (?>(?: [^"\\]++ | \\. )*) "?
             | /\* (?>(?: [^*]++ | \*(?!/) )*) (?:\*/)?
             | (?://|\#) (?>(?: [^\n?]++ | \?(?!>) )*)
             | [^'"/\#?]++ | / | \?(?!>) )*)
        (?:\?>)?
      | <\? (?>(?: [^<?]++ | <(?!\?) | \?(?!>) )*) \?>
      )
    """,
    re.VERBOSE | re.DOTALL,
)
# Their bodies are code, comments, or the msgids that translations are looked up by.
_UNREAD = re.compile(
    r"""
    (?: \{%[-+~]? | \{\{[<%] ) \s*+ (?P<end> end | /\s*+ )?
    (?P<name> highlight | codeblock | mermaid | javascript | stylesheet | style | schema | comment
            | blocktrans | blocktranslate | trans )
    (?! -?\w )
    """,
    re.VERBOSE,
)


class _Code(NamedTuple):
    start: int
    end: int
    is_block: bool


def mark_templated_html(text: str, marks: Marks, *, is_page: bool = False) -> None:
    """On a page a statement ends a sentence. In a string it is a placeholder, as `{{ name }}` always is."""
    code = _code(text, marks, is_page) if _OPENER.search(text) else []
    mark_html("".join(_masked(text, code)), marks)
    for start, end, is_block in code:
        if is_block and (marks.is_prose(start, start + 1) or marks.is_prose(end - 1, end)):  # not in a tag
            marks.mark(start, end, Kind.BLOCK)


def _code(text: str, marks: Marks, is_page: bool) -> list[_Code]:
    """In order. A body that is not read is one with its tags. An unclosed tag has none: `{% trans "A" %}`."""
    code: list[_Code] = []
    opened: defaultdict[str, list[int]] = defaultdict(list)
    prose, place = marks.prose_of(text), 0
    while opener := _OPENER.search(text, place):
        start, place, tag = opener.start(), opener.start() + 1, _UNREAD.match(text, opener.start())
        closes = tag and tag["end"] and opened[tag["name"]]
        # One in Markdown's code is an example, but Markdown may take the end of a body for code.
        if (prose[start] == " " and not closes) or not (found := _CODE.match(text, start)):
            continue
        place = found.end()
        if closes:
            start = closes.pop()
            while code and code[-1].end > start:
                start = min(start, code.pop().start)
        elif tag and not tag["end"]:
            opened[tag["name"]].append(start)
        is_block = start < found.start() or found["script"] or (is_page and found["statement"])
        code.append(_Code(start, place, bool(is_block)))
    return code


def _masked(text: str, code: list[_Code]) -> Iterator[str]:
    """Spaces for code, and a letter where it gives a tag's name or an attribute's unquoted value."""
    read = 0
    for start, end, _ in code:
        yield text[read:start]
        yield ("x" if text.endswith(("<", "</", "="), 0, start) else "").ljust(end - start)
        read = end
    yield text[read:]
