"""What no rewrite may alter. The tokeniser locks what one token shows; here is what takes context."""

import re
from collections.abc import Iterable, Sequence

from restyle.text.languages.neutral import Language
from restyle.text.languages.unspaced import LETTERS
from restyle.text.lexicon import Lexicon
from restyle.text.names import find_names
from restyle.text.sentences import NUMBER_LABEL, sentences_of
from restyle.text.tokens import NUMBER, Span, Token, tokenize

# These units are written alike in many languages.
_PHRASES = re.compile(
    r"""
      (?:\d|_num_) [ ]? (?: dollars? | cents? | euros? | usd | eur | gbp | [mb]illion ) \b
    | [-.] \d | \d [ ]- (?=[ ]\d)                                     # signs, fractions and ranges
    | (?<!\w) [:;=] ['-]? [()dp/|] (?!\w) | :[a-z_]++:                # emoticons
    | (?<!\S) \( (?:[a-z]|[ivx]{2,4}) \)                              # a list's letter, within a line
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CODE = re.compile(
    r"""
      (?<!`) `[^`\s][^`\n]*+` (?!`) | \[ [\w ]++ \] (?!\()            # code, and [First Name]
    | (?<!\S) & [a-z]++ (?!;) | <\| \w++ \|>                          # an access key, and a chat's token
    | (?<=\}) (?: [a-z]{1,2} \b | %%? ) | %%                          # a placeholder's ending: {n}th, {n}%
    | (?<=[\w}][ ]) [-/] [a-z] [\w-]*+                                # an option, or a word after a dash
    """,
    re.VERBOSE | re.IGNORECASE,
)
OPENING_LETTER = re.compile(r"\A[A-Z]\.(?= )")  # a list's or an initial, so no word may go before it
# As in `git add . and commit.`, whose writer puts no space before a stop.
LONE_MARK = re.compile(
    r"(?<=\w )(?:[.;:]|[?!](?= (?:to|for|in|key) ))(?= [a-z\d](?:[^\n]{0,200}?\w)?[.!?](?!\S))"
)
_LITERAL = re.compile(r"[_@#${<]\S|[^\W\d][./:]+\w")
# Where words have no spaces between them, a phrase may begin and end anywhere.
WORD_START = rf"(?:(?<![^\W{LETTERS}])|(?=[{LETTERS}]))"
WORD_END = rf"(?:(?![^\W{LETTERS}])|(?<=[{LETTERS}]))"


def keep_pattern(phrases: Iterable[str]) -> re.Pattern[str] | None:
    """Matches where a phrase begins, in any letter case and spacing. Group 1 is the longest there."""
    by_initial: dict[str, list[str]] = {}  # so that a word is tried against few of thousands
    for phrase in sorted(set(phrases), key=len, reverse=True):
        if written := " ".join(phrase[token.start : token.end] for token in tokenize(phrase)):
            by_initial.setdefault(written[0].replace("’", "'").lower(), []).append(written)
    branches = "|".join(
        f"{_spelt(group[0][0])}(?:{'|'.join(_spelt(written[1:]) for written in group)})"
        for group in by_initial.values()
    )
    return re.compile(rf"{WORD_START}(?=({branches}){WORD_END})", re.IGNORECASE) if branches else None


def _spelt(written: str) -> str:
    return r"\s*+".join(re.sub("['’]", "['’]", re.escape(part)) for part in written.split(" "))


def protected_phrases(
    text: str, language: Language, keep: re.Pattern[str] | None = None, *, only_code: bool = False
) -> list[Span]:
    """With `only_code`, an emoticon may go, and `numbers.py` is left to compare dates and amounts."""
    lone = () if language.spaced_marks or text[:1].islower() else (LONE_MARK,)
    others = lone if only_code else (_PHRASES, NUMBER_LABEL, language.protected)
    patterns = filter(None, (_CODE, OPENING_LETTER, *others))
    spans = [match.span() for pattern in patterns for match in pattern.finditer(text)]
    return spans + [match.span(1) for match in keep.finditer(text)] if keep else spans


def is_literal(token: Token) -> bool:
    """An address, an identifier or a placeholder. A number, a quote, a bracket or an emoji is none."""
    return token.locked and _LITERAL.search(token.word) is not None and token.word != NUMBER


def literal_sentences(text: str, language: Language, spans: Iterable[Span]) -> list[Sequence[Token]]:
    """Each sentence's tokens, with only literals and those in `spans` locked."""
    covered = _covered(text, spans)
    return [
        [t._replace(locked=is_literal(t) or 1 in covered[t.start : t.end]) for t in tokens]
        for tokens in sentences_of(text, language)
    ]


def protected_sentences(text: str, lexicon: Lexicon, spans: Iterable[Span]) -> list[Sequence[Token]]:
    """Each sentence's tokens, with names, foreign words and those in `spans` locked."""
    covered = _covered(text, spans)
    sentences: list[Sequence[Token]] = []
    for tokens in sentences_of(text, lexicon.language):
        names = set(find_names(text, tokens, lexicon))
        sentences.append(
            [
                token._replace(locked=True)
                if index in names or 1 in covered[token.start : token.end] or lexicon.is_foreign(token.word)
                else token
                for index, token in enumerate(tokens)
            ]
        )
    return sentences


def _covered(text: str, spans: Iterable[Span]) -> bytearray:
    covered = bytearray(len(text))
    for start, end in spans:
        covered[start:end] = b"\1" * (end - start)
    return covered
