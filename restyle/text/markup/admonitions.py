"""A block rule of markdown-it-py for MkDocs's admonitions and tabs, whose indented bodies are no code."""

import re

from markdown_it.rules_block import StateBlock

_HEADER = re.compile(
    r"""
    (?: (?:!!!|\?\?\?\+?) [ ]? [\w-]++ (?>(?:[ ]++[\w-]++)*) | ===[!+]{0,2}+ (?=[ ]++") )
    (?: [ ]++ " (?P<title> (?>(?: [^"]++ | "(?!\Z) )*) ) " )?
    """,
    re.VERBOSE,
)
_INDENT = 4


def admonition(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    line = state.src[state.bMarks[first] + state.tShift[first] : state.eMarks[first]]
    if state.is_code_block(first) or not (header := _HEADER.fullmatch(line.rstrip())):
        return False
    indent, end = state.sCount[first] + _INDENT, state.skipEmptyLines(first + 1)
    if end >= last or state.sCount[end] < indent:  # with no body, it may be prose: `!!! so bad`
        return False
    if silent:
        return True
    while end < last and (state.isEmpty(end) or state.sCount[end] >= indent):
        end += 1
    state.push("admonition_open", "div", 1)
    title = state.push("inline", "", 0)
    title.content, title.map = header["title"] or "", [first, first + 1]
    outer = state.blkIndent, state.lineMax
    state.blkIndent, state.lineMax = indent, end
    state.md.block.tokenize(state, first + 1, end)
    state.blkIndent, state.lineMax = outer
    state.push("admonition_close", "div", -1)
    state.line = end
    return True
