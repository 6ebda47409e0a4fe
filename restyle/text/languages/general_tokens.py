"""Tokens for any language: no English contractions or titles, and words where a script has no spaces."""

import re
from collections.abc import Iterator

from restyle.text.languages import unspaced
from restyle.text.tokens import LETTER, MARKS, Token, not_prose, plain, reading

# Networks and rules know each mark in one form.
_NARROW = dict(zip("，、。｡！？；：（）「」『』،؛؟।។။", ",,..!?;:()“”“”,;?...", strict=True))
_MASK = "\u2f00"  # stands for each unspaced letter. It is outside `\w`, so an address or a number ends at it

_TOKEN = re.compile(
    rf"""
      [^\W\d_]++ (?!\S)                                               # most words, quickly
    | [@\#]? {_MASK}++
    | {not_prose(path_ends="".join(_NARROW))}
    | (?>(?:[^\W\d_]\.){{2,6}})(?!\w)                                 # z.B., т.е.
    | {LETTER}++ (?>(?: (?: [-/'] | (?<=\d)[.,:](?=\d) | &(?=\w\b) ) {LETTER}++ )*) (?: \++ (?!\w) )?
    | …++ | 。{{2,}}+ | {MARKS}
    """,
    re.VERBOSE | re.IGNORECASE,
)


def tokenize(text: str) -> list[Token]:
    return [
        Token(start, start + len(written), *reading(narrow(written)))
        for start, written in written_tokens(text)
    ]


def written_tokens(text: str) -> Iterator[tuple[int, str]]:
    """Each with its start."""
    text = plain(text)
    for match in _TOKEN.finditer(unspaced.RUN.sub(lambda run: _MASK * len(run[0]), text)):
        start, written = match.start(), text[match.start() : match.end()]
        for word in unspaced.words_of_run(written) if match[0][0] == _MASK else [written]:
            yield start, word
            start += len(word)


def narrow(token: str) -> str:
    return "..." if token.startswith(("…", "。。")) else _NARROW.get(token, token)
