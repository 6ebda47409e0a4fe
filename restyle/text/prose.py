"""A sentence as a pretrained model expects it, however its corpus was tokenised."""

from collections.abc import Iterable, Sequence

from restyle.text.languages.neutral import Language
from restyle.text.tokens import Token, is_clinging

_LEAST_CASED = 0.01  # of the sentences
_MOST_TOKENISED = 0.9


def is_cased(texts: Sequence[str]) -> bool:
    return sum(text[:1].isupper() for text in texts) >= _LEAST_CASED * len(texts)


def is_tokenised(texts: Sequence[str]) -> bool:
    """Whether nearly all of it has a space before its full stops, so that no style is shown by that."""
    stopped = [text for text in texts if text.endswith(".")]
    return sum(text.endswith(" .") for text in stopped) > _MOST_TOKENISED * len(stopped)


def as_prose(text: str, language: Language, *, cased: bool) -> str:
    """From a corpus that is not `cased`, it gets the capitals that need no knowledge, and no others."""
    tokens = language.tokenize(text)
    return joined(text, ((token, text[token.start : token.end]) for token in tokens), language, cased=cased)


def joined(text: str, spelt: Iterable[tuple[Token, str]], language: Language, *, cased: bool) -> str:
    """Likewise from its tokens, each with its spelling."""
    parts: list[str] = []
    end = 0
    for token, spelling in spelt:
        if parts and token.start > end and (token.locked or not is_clinging(text, token)):
            parts.append(" ")
        if not cased and spelling.lower() == token.word:
            opens = not parts or token.word in language.always_capital
            spelling = token.word.capitalize() if opens else token.word
        parts.append(spelling)
        end = token.end
    return "".join(parts)
