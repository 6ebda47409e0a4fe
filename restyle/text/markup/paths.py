"""The paths of files and the long options of commands, where they stand in prose without code marks."""

import re

from restyle.text.markup.marks import Kind, Marks

_NAME = r"""[^\s\\/:*?"<>|“”]"""
# It gives back the punctuation that follows, and has a space only in a folder's name.
_LAST = rf"(?:{_NAME}*[\w$%}}~])?"
_WINDOWS = rf"(?>(?: {_NAME}{{1,80}}+ (?>(?:[ ]{_NAME}{{1,80}}+){{0,3}}) \\{{1,2}}+ )*) {_LAST}"
_PATH = re.compile(
    rf"""
    (?<![^\s("'“‘\[*>])
    (?: (?: [A-Za-z]: | %\w++% | \.{{1,2}} | ~ | \\{{2,4}}+ [\w.$-]++ ) \\{{1,2}}+ {_WINDOWS}
      | (?: [A-Za-z]: | \.{{1,2}} | ~ | /[\w.-]++ ) / (?=[\w.]) (?>(?:[\w.@+-]++/)*) (?:[\w.@+-]*\w)?
      | [\w-]++ (?>(?: [\\/] [\w-]++ )+) (?>(?: \.[a-z][a-z0-9]{{0,4}}\b )+)      # src/app.py
      | -- [a-z] \w*+ (?>(?:-\w++)*) (?!--) (?: = [^\s"'<>]*[\w/] )?
    )
    """,
    re.VERBOSE,
)
_MAY_HAVE_PATH = re.compile(r"[\\/]|--[a-z]")


def mark_paths(text: str, marks: Marks) -> None:
    if not _MAY_HAVE_PATH.search(text):
        return
    breaks = {start for start, (_, shown) in marks.escapes.items() if shown.isspace()}  # JSON's `A:\n`
    for path in _PATH.finditer(text):
        if marks.is_prose(path.start(), path.start() + 1) and breaks.isdisjoint(range(*path.span())):
            marks.mark(*path.span(), Kind.OPAQUE)
