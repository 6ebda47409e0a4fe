"""Where sentences end: at a line break or tab, at a block of markup, or after closing punctuation."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from restyle.text.tokens import Token, tokenize

BREAK = re.compile(r"[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_STOPS = frozenset(".!?。！？؟।")
_BLOCK = re.compile(r"<(?:br|/(?:p|div|li|td|h\d))/?>")
# Shortened words whose full stop seldom ends a sentence. Titles such as `dr.` are single tokens already.
# Like the tokeniser's, these hold in any language: they cut a corpus before its language is known.
_SHORTENED = re.compile(r"jan|feb|apr|aug|sept?|oct|nov|dec|approx|ave|capt|gen|gov|lt|rep|rev|sen|sgt")


def split_sentences(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence. Only white space lies outside them."""
    return [(tokens[0].start, tokens[-1].end) for tokens in group_sentences(text, tokenize(text))]


def group_sentences(text: str, tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    first, stop = 0, None
    for index, (previous, token) in enumerate(pairwise(tokens), 1):
        if previous.word in _STOPS or previous.word == "...":
            stop = None if index > 1 and _is_shortened(text, tokens[index - 2], previous) else previous
        elif previous.word[0].isalnum():
            stop = None
        if (
            (stop and _opens(text, stop, previous, token))
            or BREAK.search(text, previous.end, token.start)
            or (previous.locked and _BLOCK.fullmatch(previous.word))
        ):
            yield tokens[first:index]
            first, stop = index, None
    if tokens:
        yield tokens[first:]


def _is_shortened(text: str, token: Token, stop: Token) -> bool:
    if stop.word != "." or token.end != stop.start:
        return False
    initial = len(token.word) == 1 and token.word != "i" and text[token.start].isupper()
    return initial or _SHORTENED.fullmatch(token.word) is not None


def _opens(text: str, stop: Token, previous: Token, token: Token) -> bool:
    """Whether `token` begins a sentence, given that only marks lie between `stop` and it."""
    letter, apart = text[token.start], previous.end < token.start
    if stop.word == "..." or previous.word in ("''", ")"):
        return apart and (letter.isupper() or token.word == "``")
    if not apart:
        return letter.isupper() or (letter.isalpha() and not stop.word.isascii())
    opening = token.word in ("``", "(", "$") or (letter in "{[<@_" and not token.word.startswith("</"))
    return letter.isalnum() or opening
