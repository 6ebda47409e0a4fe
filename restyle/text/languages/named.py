"""A language that is known by its code. Its words and sentences come from ICU and CLDR."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from restyle.text.languages import unspaced
from restyle.text.languages.neutral import Language
from restyle.text.tokens import LETTER, MARKS, Token, not_prose, plain, reading, spelling_of, word_set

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
_WIDE = dict(zip(",.!?;:", "，。！？；：", strict=True))
_NARROW_AFTER_A_LETTER = re.compile(f"(?<=[{unspaced.LETTERS}])[,.!?]")
_LONGEST_SHORTENED = 12  # letters
# These languages make a number an ordinal with a full stop.
_STOP_ORDINALS = word_set("bs cs da de et eu fi fo hr hu is lb lv nb nn no pl sk sl sr tr")
_NUMERAL = re.compile(r"\d{1,4}(?:\.\d\d?){0,2}|[IVX]{1,7}")


class Named(Language):
    """Its tokens know no English contractions or titles, and are words even where a script has no spaces."""

    learns_capitals = True

    def __init__(self, code: str) -> None:
        self.code = code

    def tokenize(self, text: str) -> list[Token]:
        return [
            Token(start, start + len(written), *reading(_narrow(written)))
            for start, written in _written_tokens(text)
        ]

    def words(self, text: str) -> tuple[str, ...]:
        return tuple([token.word for token in self.tokenize(text)])

    def treebank(self, text: str) -> str:
        return " ".join(spelling_of(_narrow(written)) for _, written in _written_tokens(text))

    def spaced_out(self, text: str) -> str:
        return unspaced.spaced_out(text)

    def is_unspaced(self, word: str) -> bool:
        return unspaced.RUN.match(word) is not None

    def has_no_stops(self, word: str) -> bool:
        return unspaced.WITHOUT_STOPS.match(word) is not None

    def is_shortened(self, written: str) -> bool:
        is_initial = len(written) == 1 and written.lower() != written.upper()
        return is_initial or (
            len(written) <= _LONGEST_SHORTENED and written.isalpha() and _is_listed(written, self.code)
        )

    def goes_on(self, written: str, following: str) -> bool:
        is_ordinal = self.code in _STOP_ORDINALS and _NUMERAL.fullmatch(written) is not None
        return is_ordinal and (following[0].islower() or following[0].isdigit() or following[0] in ",-–")

    def marks_as_in(self, text: str) -> Mapping[str, str]:
        if not unspaced.EAST_ASIAN.search(text) or _NARROW_AFTER_A_LETTER.search(text):
            return {}
        return _WIDE | {",": "、"} if self.code == "ja" and "，" not in text else _WIDE


def _written_tokens(text: str) -> Iterator[tuple[int, str]]:
    """Each with its start."""
    text = plain(text)
    for match in _TOKEN.finditer(unspaced.RUN.sub(lambda run: _MASK * len(run[0]), text)):
        start, written = match.start(), text[match.start() : match.end()]
        for word in unspaced.words_of_run(written) if match[0][0] == _MASK else [written]:
            yield start, word
            start += len(word)


def _narrow(token: str) -> str:
    return "..." if token.startswith(("…", "。。")) else _NARROW.get(token, token)


@lru_cache(maxsize=1 << 14)
def _is_listed(written: str, code: str) -> bool:
    """Among the abbreviations after which ICU ends no sentence. It has them for a few languages."""
    from icu4py.breakers import SentenceBreaker

    return len(list(SentenceBreaker(f"{written}. A", f"{code}@ss=standard"))) == 1
