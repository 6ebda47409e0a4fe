"""Tokens in the Penn Treebank's style (`did n't`, `it 's`, `$ 5`), with their places in the raw text.

Every repetition below is possessive or bounded, so the time taken is linear in the text's length.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from string import Template
from typing import NamedTuple

Span = tuple[int, int]  # its start and end in a text

LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n|\Z)")  # with its line break
NUMBER = "_num_"
TITLES = ("mr", "mrs", "ms", "dr", "prof", "st", "mt", "jr", "sr", "vs")  # each is one token with its stop
CLITICS = frozenset({"n't", "'s", "'m", "'d", "'re", "'ve", "'ll"})
CLINGING = CLITICS.union(",.!?;:")  # ordinary writing has no space before these

# `\w` leaves out combining marks, which are parts of words: accents, and the vowels of Indic scripts.
_COMBINING = "".join(chr(code) for code in range(0x300, 0x2000) if unicodedata.category(chr(code))[0] == "M")
LETTER = rf"[\w{_COMBINING}\xad\u200c]"
_CLITIC = r"'(?:s|m|d|re|ve|ll)\b"
_SUFFIXES = "com|org|net|edu|gov|info|io|co|uk|de|fr|ca|au|eu|ly|html?|pdf|docx?|xlsx?|csv|txt|png|jpe?g"
BRACED = r"\{{1,3}+[^{}\n]*+\}{1,3}+"
MARKS = r"""
      \.{2,}+ | -{2,}+ | `` | ''
    | \S (?>(?: [\ufe0f\U0001f3fb-\U0001f3ff] | \u200d\S )*)          # any other mark, or an emoji
"""


def not_prose(path_ends: str = "") -> str:
    """The pattern of what is one token in any language."""
    # It gives back the punctuation that follows an address.
    path = rf"""[^\s<>"“”{path_ends}]*[^\s<>"“”{path_ends}.,;:!?)\]'…]"""
    return rf"""
      [a-z]{{2,12}}+ :// {path} | (?:www\.|mailto:) {path}            # addresses
    | \w [\w.%+'-]{{0,63}}+ @ [\w-]++ (?>(?:\.[\w-]++)+)
    | \w [\w-]{{0,62}}+ (?:\.[\w-]{{1,63}}+){{0,4}} \. (?: [a-z]{{2,12}} (?=/) | (?:{_SUFFIXES})\b )
      (?: / (?:{path})? )?
    | (?<!\w) [@\#] [^\W\d] \w*+ (?>(?:[.-]\w++)*)                    # handles and hashtags
    | </?[a-z][\w:.-]*+ (?:\s[^<>]*+)? /?> | <![^<>]*+> | &\#?\w{{1,10}}+;      # markup
    | \[/? \w++ (?:=[^\s\[\]]*+)? \]
    | \$? {BRACED} | \$ (?={Template.idpattern}) \w++                 # placeholders
    """


_TOKEN = re.compile(
    rf"""
      (?!cannot\b) [a-z]++ (?!\S)                                     # most words, quickly
    | {not_prose()}
    | (?:{"|".join(TITLES)})\.(?!\.) | (?>(?:[a-z]\.){{2,6}})(?!\w)  # abbreviations
    | [a-z]{{2,6}} (?=n't\b) | n't\b | can (?=not\b) | {_CLITIC} | (?<!\w)'(?:em|n|til)\b
    | {LETTER}++ (?>(?: (?: [-/] | (?!{_CLITIC})' | (?<=\d)[.,:](?=\d) | &(?=\w\b) ) {LETTER}++ )*)
      (?: \++ (?!\w) )?
    | {MARKS}
    """,
    re.VERBOSE | re.IGNORECASE,
)
_APOSTROPHE = re.compile(r"’|(?<=\w)[`´‘ʼ](?=\w)")
_OPENING_QUOTE = re.compile(r'(?<![^\s(\[])"(?=\S)')
_SPELLINGS = {"“": "``", "”": "''", '"': "''", "‘": "`", "…": "...", "—": "--", "–": "-"}
_LEADING_MARK = re.compile(r"""(?<=\s)(?:[,.!?;:]++[^\s"'”’»)\]]|[:;]\))""")
_LONGEST_NORMALISED = 300  # sorting a run of combining marks takes quadratic time
_NUMBER = re.compile(r"\d++(?>(?:[.,:]\d++)*)")
_EDITABLE = re.compile(
    rf"'?(?>(?:(?![\d_]){LETTER})+)(?>(?:['/-](?>(?:(?![\d_]){LETTER})+))*)|[,;:!?&]|\.++|-++"
)


class Token(NamedTuple):
    """`text[start:end]`, which networks read as `word`. Only words and plain punctuation are not `locked`."""

    start: int
    end: int
    word: str
    locked: bool


def tokenize(text: str) -> list[Token]:
    return [Token(*match.span(), *reading(match[0])) for match in _TOKEN.finditer(plain(text))]


def words(text: str) -> tuple[str, ...]:
    """What the networks read: lower case, with `_num_` for each number."""
    return tuple([reading(token)[0] for token in _TOKEN.findall(plain(text))])


def treebank(text: str) -> str:
    """What BLEU and n-gram models read: lower case, tokens joined by spaces, numbers kept."""
    return " ".join(map(spelling_of, _TOKEN.findall(plain(text))))


def detokenize(words: Iterable[str]) -> str:
    """Join tokens with the spacing of ordinary writing. Their letter case stays as it is."""
    parts: list[str] = []
    previous = None
    for word in words:
        if previous is not None and spaced(previous, word):
            parts.append(" ")
        parts.append('"' if word in ("``", "''") else word)
        previous = word
    return "".join(parts)


def spaced(left: str, right: str) -> bool:
    """Whether ordinary writing puts a space between two tokens."""
    closes = right in CLITICS or right in ("''", "'", "%") or right[:1] in ".,;:!?)]"
    return not closes and left not in ("``", "`", "(", "[", "$", "£", "€", "#")


def is_clinging(text: str, token: Token) -> bool:
    """Whether it belongs to the word before. A mark that opens something, as in `.env` or `:)`, does not."""
    return token.word in CLINGING and not _LEADING_MARK.match(text, token.start)


def word_set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


def plain(text: str) -> str:
    """One kind of apostrophe, and opening quotes told from closing ones. No character moves."""
    if not text.isascii() or "`" in text:
        text = _APOSTROPHE.sub("'", text)
    return _OPENING_QUOTE.sub("“", text) if '"' in text else text


def spelling_of(token: str) -> str:
    spelt = _SPELLINGS.get(token) or "".join(token.lower().split())
    return unicodedata.normalize("NFC", spelt) if len(spelt) <= _LONGEST_NORMALISED else spelt


@lru_cache(maxsize=1 << 16)
def reading(token: str) -> tuple[str, bool]:
    """Its word, and whether it is locked."""
    word = NUMBER if _NUMBER.fullmatch(token) else spelling_of(token)
    return word, not _EDITABLE.fullmatch(word)
