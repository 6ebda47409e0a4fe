"""A table as LaTeX that a bare installation compiles, whatever the text in it."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import groupby

from restyle.tasks.report.tables import Field, Listing, Table

_ROWS_A_PAGE = 30  # a float does not break, and LaTeX loses what runs off the page
_LONG_TEXT = 60  # characters; such a column wraps
_MARKS = {"": "%s", "best": r"\textbf{%s}", "tied": r"\textit{%s}"}
_SPECIAL = {
    **{character: "\\" + character for character in "&%#_{}"},
    **{character: f"{{{character}}}" for character in "[]*`"},  # they would join what stands before them
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", '"': r"\texttt{\char34}", "$": r"$\$$", "→": r"$\to$"},
    "±": r"$\pm$",
}
# What LaTeX's default fonts can set, beyond ASCII.
_LETTERS = "ßæÆøØœŒłŁı–—‘’“”"
_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_COMPOSED = range(0xC0, 0x180)


def as_latex(table: Table) -> Listing:
    fields = table.fields_on_paper
    cells = ([field.cell(row) for field in fields] for row in table.rows)
    rows = [_line(_MARKS[cell.mark] % _escaped(cell.text) for cell in row) for row in cells]
    opening = [
        r"\begin{table*}",
        r"\centering",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{''.join(_alignment(field, table) for field in fields)}}}",
        *(r"\hline", _line(_escaped(field.title) for field in fields), r"\hline"),
    ]
    title = _escaped(table.title)
    frame: list[str | None] = [r"% Needs \usepackage{graphicx}."]
    for first in range(0, len(rows), _ROWS_A_PAGE):
        frame += [r"\clearpage"] * bool(first)
        frame += [*opening, *[None] * min(_ROWS_A_PAGE, len(rows) - first), r"\hline", r"\end{tabular}}"]
        if first:
            frame.append(rf"\caption{{{title}, continued.}}")
        else:
            frame += [rf"\caption[{{{title}}}]{{{_escaped(table.caption)}}}", rf"\label{{tab:{table.name}}}"]
        frame.append(r"\end{table*}")
    return Listing(frame, rows)


def _line(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _alignment(field: Field, table: Table) -> str:
    if not field.is_text:
        return "r"
    return "p{13cm}" if any(len(field.cell(row).text) > _LONG_TEXT for row in table.rows) else "l"


def _escaped(text: str) -> str:
    text = "".join(character for character in unicodedata.normalize("NFC", text) if character.isprintable())
    parts = (
        "".join(_SPECIAL.get(char, char) for char in run) if is_settable else _other_script("".join(run))
        for is_settable, run in groupby(text, _is_settable)
    )
    return re.sub(r"-(?=-)", "-{}", "".join(parts))


def _is_settable(character: str) -> bool:
    if character.isascii() or character in _SPECIAL or character in _LETTERS:
        return True
    letter, *accents = list(unicodedata.normalize("NFD", character))
    return ord(character) in _COMPOSED and letter.isascii() and len(accents) == 1 and accents[0] in _ACCENTS


def _other_script(text: str) -> str:
    """As it is under XeLaTeX and LuaLaTeX. pdfLaTeX would stop at it, and gets its code points."""
    points = " ".join(f"U+{ord(character):04X}" for character in text)
    return rf"\ifdefined\Umathchar{{{text}}}\else{{({points})}}\fi{{}}"
