"""Names and other people's words, which a text puts between quotation marks."""

import re

from restyle.text.languages.unspaced import LETTERS
from restyle.text.lexicon import Lexicon
from restyle.text.tokens import Span

_OUTSIDE = rf"[^\W{LETTERS}]"  # a letter that would need a space beside the mark
_QUOTED = re.compile(
    rf"""
      (?<!{_OUTSIDE}) " (?=\S) [^"\n]++ (?<=\S) " (?!{_OUTSIDE})
    | „ [^„“”"\n]++ [“”"] | “ [^“”"\n]++ [”"] | `` [^`\n]{{1,400}}? ''
    | « [^«»\n]++ » | » (?=\S) [^«»\n]++ « | 「 [^「」\n]++ 」 | 『 [^『』\n]++ 』
    | (?<![\w']) ['‘] (?!(?:s|t|m|d|re|ve|ll|em|n|til|tis|twas|cause|bout)\b) [^\W\d_]    # not an apostrophe
      (?>(?: [^'‘’\n] | (?<=\w)['’](?=\w) ){{0,80}}) (?<=\S) ['’] (?!\w)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_WORDS = re.compile(r"[^\W_](?:.*[^\W_])?")
_LETTER = re.compile(r"(?<!\{)[^\W\d_]")  # but not that of `{x}`, which stands for markup
_LINE = re.compile(r"[^\r\n]++")
_LONGEST_KEPT = 100  # characters
_LOOK_BACK = 40


def quotations(text: str) -> list[Span]:
    """From the first word of each to its last. A line that is all quoted is none: it is the text itself."""
    spans = []
    for line in _LINE.finditer(text):
        quoted = list(_QUOTED.finditer(text, *line.span()))
        if quoted and _LETTER.search(_QUOTED.sub("", line[0])):
            inner = (_WORDS.search(text, *found.span()) for found in quoted)
            spans += [words.span() for words in inner if words]
    return spans


def short_quotations(text: str) -> list[Span]:
    """Those that rewriting leaves. People who restyle a text mostly keep these, and reword longer ones."""
    return [(start, end) for start, end in quotations(text) if end - start <= _LONGEST_KEPT]


def is_emphasis(text: str, start: int, end: int, lexicon: Lexicon) -> bool:
    """Whether it is one word of style that the writer says of something, as in `It was "awful"`."""
    language = lexicon.language
    if text[start:end] not in lexicon.marked:
        return False
    before = language.words(text[max(start - _LOOK_BACK, 0) : start])[-2:-1]  # the last is the mark
    return not (language.before_emphasis - language.articles - language.joints - {":"}).isdisjoint(before)
