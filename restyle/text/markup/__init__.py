"""What is prose in a text, and what is structure. No format is named: each parser marks what it finds.

The parsers are `markdown`, `html` with `templates`, `messages` (ICU and JSON), `commands` (LaTeX, reST and
gettext), `lists`, `paths`, `placeholders` and `mail`. They write to `marks`. `cuts` tells
which markup a sentence runs on across.
"""

import re

from restyle.text.markup.commands import mark_commands
from restyle.text.markup.lists import mark_list_letters
from restyle.text.markup.mail import mark_mail
from restyle.text.markup.marks import Marks
from restyle.text.markup.messages import mark_choices, mark_json
from restyle.text.markup.paths import mark_paths
from restyle.text.markup.placeholders import mark_placeholders
from restyle.text.markup.templates import mark_templated_html

_MAY_HAVE_MARKUP = re.compile(
    r"[*_`~|<\[{\\]|^[ \t]*+(?:[-+>#=]|\d++[.)]|[:!?]{3})|^(?: {4}| *+\t)|\r(?!\n)", re.MULTILINE
)
_MAY_HAVE_PLACEHOLDER = re.compile(r"[%${\\:]|\[\[|</?\d")
# What only looks like Markdown: the benchmarks' placeholder for a number, and letters masked inside a word.
_NOT_MARKUP = re.compile(r"(?<!\w)_num_(?!\w)|(?<=[a-z])\*++(?=[a-z])", re.IGNORECASE)


def marks_of(text: str) -> Marks:
    marks, plain = Marks(len(text)), _NOT_MARKUP.sub(lambda found: "x" * len(found[0]), text)
    if "''" in text:  # the treebank's closing quote, so two backticks are its opening one
        plain = re.sub("(?<!`)``(?!`)", '""', plain)
    if _MAY_HAVE_MARKUP.search(plain):
        if not mark_json(text, marks):
            from restyle.text.markup.markdown import mark_markdown  # most texts never need its parser

            mark_markdown(plain, marks)
        mark_templated_html(text, marks)
        if "{" in text:
            mark_choices(marks.prose_of(text), marks)
    mark_list_letters(text, marks)
    mark_paths(text, marks)
    mark_commands(text, marks)
    if _MAY_HAVE_PLACEHOLDER.search(text):
        mark_placeholders(text, marks)
    if "\n" in text:
        mark_mail(text, marks)
    return marks
