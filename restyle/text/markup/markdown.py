"""CommonMark with GitHub's tables and strikethrough, by markdown-it-py.

It gives a block's lines, but no place within them. So its inline rules are wrapped, to note what each took.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

from markdown_it import MarkdownIt, rules_inline
from markdown_it.helpers import parseLinkLabel
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from restyle.text.markup.admonitions import admonition
from restyle.text.markup.front_matter import front_matter_end
from restyle.text.markup.marks import Kind, Marks
from restyle.text.tokens import LINE, Span

Rule = Callable[[StateInline, bool], bool]

# HTML and plain text are indented too, and then begin so.
_INDENTS_PROSE = re.compile(r"[\r\n]*+[ \t<]")
# What sites add to CommonMark: the marker of a callout, admonition or definition, and a footnote's label.
_CALLOUT = re.compile(
    r"""
    (?<![^\r\n]) [ \t>]*+
    ( \[![\w|-]++\] [-+]? | :{3,}+ [ ]? [a-z][\w-]*+ | : (?=[ \t]++\S)
    | (?:!!!|\?\?\?\+?) (?>(?:[ ][a-z][\w-]*+){1,3}) (?= [ ]" | \s*?\n(?:[ ]{4}|\t) ) )
    """,
    re.VERBOSE,
)
_LABEL = re.compile(r"\[(?:\^[^\s\[\]]++|![\w|-]++)\]")
_NO_TARGET = ("]", "][]")
_RULES: dict[str, Rule] = {
    "escape": rules_inline.escape,
    "backticks": rules_inline.backtick,
    "strikethrough": rules_inline.strikethrough.tokenize,
    "emphasis": rules_inline.emphasis.tokenize,
    "link": rules_inline.link,
    "image": rules_inline.image,
    "autolink": rules_inline.autolink,
}


class _Taken:
    """What the inline rules took of one block's content."""

    def __init__(self, content: str) -> None:
        self.content = content
        self.marked: list[tuple[int, int, Kind]] = []
        self.delimiters: list[tuple[int, int, Token]] = []  # which are markup only if they find a partner
        self.escapes: list[int] = []

    def note(self, name: str, state: StateInline, start: int) -> None:
        end = state.pos
        if name in ("emphasis", "strikethrough"):
            for token in reversed(state.tokens):
                if end <= start:
                    break
                self.delimiters.append((end - len(token.content), end, token))
                end -= len(token.content)
        elif name == "escape":
            self.escapes += [start] * (end - start == 2 and state.tokens[-1].content == state.src[start + 1])
        elif (
            name == "link"
            and state.src[(label := parseLinkLabel(state, start, True)) : end] not in _NO_TARGET
        ):
            self.marked += [(start, start + 1, Kind.INLINE), (label, end, Kind.INLINE)]
        elif state.src[start:end].strip("`"):  # so is a link whose words are also its reference's label
            self.marked.append((start, end, Kind.OPAQUE))

    def markup(self) -> Iterator[tuple[int, int, Kind]]:
        yield from self.marked
        for start, end, token in self.delimiters:
            if token.type != "text" or not token.content:  # it found a partner
                yield start, end, Kind.INLINE


def mark_markdown(text: str, marks: Marks, *, surely: bool = False) -> None:
    """Unless it is `surely` Markdown, a text that begins with an indent or a tag has no indented code."""
    lines = [line.span() for line in LINE.finditer(text, front_matter_end(text))]
    body = "\n".join(text[start:end].rstrip("\r\n") for start, end in lines)
    parser, read = _parser(indented_code=surely or not _INDENTS_PROSE.match(text)), 0
    environment: dict[str, object] = {}
    blocks: list[Token] = []
    parser.block.parse(body, parser, environment, blocks)

    def prose(start: int, end: int) -> None:
        """All since the last prose is structure, unless it is only white space."""
        nonlocal read
        if text[read:start].strip():
            marks.mark(read, start, Kind.BLOCK)
        read = end

    for before, block in zip([None, *blocks], blocks, strict=False):
        if block.type not in ("inline", "html_block") or not block.map or not block.content.strip():
            continue
        is_cell = before is not None and before.type in ("th_open", "td_open", "heading_open")
        places = _places(text, block.content, lines[slice(*block.map)], read, from_left=is_cell)
        for start, end in _stretches(places):
            prose(start, end)
        marks.block_ends.add(read)
        if places and block.type == "inline":
            parser.inline.parse(
                block.content, parser, environment | {"taken": (taken := _Taken(block.content))}, []
            )
            for start, end, kind in taken.markup():
                marks.mark(places[start], places[end - 1] + 1, kind)
            marks.escapes |= {places[at]: (places[at] + 2, block.content[at + 1]) for at in taken.escapes}
    prose(len(text), len(text))
    for label in _LABEL.finditer(text):
        if marks.is_prose(label.end() - 2, label.end() - 1):
            marks.mark(*label.span(), Kind.OPAQUE)
    for callout in _CALLOUT.finditer(text):
        marks.mark(*callout.span(1), Kind.BLOCK)


def _places(text: str, content: str, lines: list[Span], after: int, *, from_left: bool) -> list[int]:
    """Of each character of a block's content, whose lines have lost their prefixes. Empty if one is lost."""
    places: list[int] = []
    for line, (start, end) in zip(content.split("\n"), lines, strict=False):
        words, find = line.lstrip(" "), text.find if from_left else text.rfind
        if (found := find(words, max(start, after), end) if words else start) < 0:
            return []
        places += [found] * (len(line) - len(words)) + list(range(found, found + len(words) + 1))
    return places[: len(content)]


def _stretches(places: list[int]) -> Iterator[Span]:
    start = 0
    for index, place in enumerate(places):
        if index + 1 == len(places) or places[index + 1] > place + 1:
            yield places[start], place + 1
            start = index + 1


@cache
def _parser(*, indented_code: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    # Joining would refill the tokens that emphasis has emptied.
    parser.disable(["entity", "fragments_join", *([] if indented_code else ["code"])])
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    parser.block.ruler.before("table", "admonition", admonition, {"alt": ["paragraph", "blockquote"]})
    for name, rule in _RULES.items():
        parser.inline.ruler.at(name, _noting(name, rule))
    return parser


def _noting(name: str, rule: Rule) -> Rule:
    def noted(state: StateInline, silent: bool) -> bool:
        start, took = state.pos, rule(state, silent)
        # An image's description is parsed as a text of its own.
        if took and not silent and state.src is state.env["taken"].content:
            state.env["taken"].note(name, state, start)
        return took

    return noted
