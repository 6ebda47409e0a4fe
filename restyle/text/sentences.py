"""Where sentences end: at a line break or tab, at a block of markup, or after closing punctuation."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from restyle.text.languages import OTHER
from restyle.text.languages.neutral import Language
from restyle.text.tokens import Token, word_set

BREAK = re.compile(r"[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
# Before a number, these are abbreviations in many languages. Elsewhere `no.` and `fig.` end a sentence.
NUMBER_LABELS = word_set(
    "no nos nr num núm vol fig abb p pp pag pág ch cap sec para abs eq ref ext tel apt rm ver ca"
)
NUMBER_LABEL = re.compile(rf"\b(?:(?i:{'|'.join(sorted(NUMBER_LABELS))})|Art)\.(?=[ \xa0]?#?\d)")
# Some of these close a quotation too, but not after a space and before a word. French spaces its `«`.
_OPENING_MARK = re.compile(r"[¿¡„‚]|[«»‹›‘'][¿¡]?\w|«\s")
_STOPS = frozenset(".!?。！？؟।")
_BLOCK = re.compile(r"<(?:br|/(?:p|div|li|td|h\d))/?>")
# Thai also has spaces between clauses and around names, so one ends a sentence only after so many tokens.
_FEWEST_BEFORE_A_SPACE = 8
_LONGEST_LABEL = 4  # words


def split_sentences(text: str, language: Language = OTHER) -> list[tuple[int, int]]:
    """The start and end of each sentence. Only white space lies outside them."""
    return [(tokens[0].start, tokens[-1].end) for tokens in sentences_of(text, language)]


def is_label(text: str, language: Language) -> bool:
    """Whether it is a few words with no stop, as on a button or in a heading."""
    size = sum(any(map(str.isalnum, word)) for word in language.spaced_out(text).split())
    return size <= _LONGEST_LABEL and _STOPS.isdisjoint(language.words(text))


def sentences_of(text: str, language: Language) -> Iterator[Sequence[Token]]:
    tokens, first, stop = language.tokenize(text), 0, None
    for index, (previous, token) in enumerate(pairwise(tokens), 1):
        if previous.word in _STOPS or previous.word == "...":
            is_shortened = index > 1 and _is_shortened(text, tokens[index - 2], previous, token, language)
            stop = None if is_shortened else previous
        elif previous.word[0].isalnum():
            stop = None
        if (
            (stop and _opens(text, stop, previous, token, language))
            or BREAK.search(text, previous.end, token.start)
            or (previous.locked and _BLOCK.fullmatch(previous.word))
            or (
                language.has_no_stops(token.word)
                and language.has_no_stops(previous.word)
                and previous.end < token.start
                and index - first >= _FEWEST_BEFORE_A_SPACE
            )
        ):
            yield tokens[first:index]
            first, stop = index, None
    if tokens:
        yield tokens[first:]


def _is_shortened(text: str, token: Token, stop: Token, following: Token, language: Language) -> bool:
    written = text[token.start : token.end]
    return text[token.end : stop.end] == "." and (
        language.is_shortened(written)
        or NUMBER_LABEL.match(text, token.start) is not None
        or language.goes_on(written, text[following.start : following.end])
    )


def _opens(text: str, stop: Token, previous: Token, token: Token, language: Language) -> bool:
    """Whether `token` begins a sentence, given that only marks lie between `stop` and it."""
    letter, apart = text[token.start], previous.end < token.start
    if stop.word == "..." or previous.word in ("''", ")"):
        mark = _OPENING_MARK.match(text, token.start)
        return apart and (letter.isupper() or token.word == "``" or bool(mark and not mark[0].islower()))
    if not apart:
        is_wide = not text[stop.start].isascii()
        if is_wide and stop.word.isascii():  # the tokeniser knows this script, in which no space would follow
            return letter.isalnum() or token.word in ("``", "(")
        if language.is_unspaced(token.word):  # in Thai, a full stop only shortens a word
            return not (stop.word == "." and language.has_no_stops(token.word))
        return letter.isupper() or (letter.isalpha() and is_wide)
    opening = token.word in ("``", "(", "$") or (letter in "{[<@_" and not token.word.startswith("</"))
    return letter.isalnum() or opening or _OPENING_MARK.match(text, token.start) is not None
