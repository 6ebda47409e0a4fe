"""A model's tokens as text: its case and punctuation, with the passage's own spacing and kinds of marks."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from restyle.method import Passage
from restyle.rewriting.sentences.masking import Masker
from restyle.text.tokens import CLITICS, spaced

_QUOTES = re.compile('["“”„]')
_TYPEWRITTEN = ("...", "--", "-")  # which a model writes for `…` and dashes


class OutputToken(NamedTuple):
    """One token of the model's."""

    word: str
    spelling: str
    spaced: bool  # from the one before
    locked: bool
    clings: bool = False  # to the one before, in ordinary writing


def as_written(
    passage: Passage, written: Sequence[OutputToken], places: Sequence[int | None], masker: Masker
) -> str:
    """`places` has the passage's token that each written one is, if any."""
    spaces = ["", *(_space(passage, written, places, index, masker) for index in range(1, len(written)))]
    spellings = [_spelling(passage, written, place, index) for index, place in enumerate(places)]
    is_locked = places[0] is not None and passage.tokens[places[0]].locked
    goes_on = not passage.opens and passage.text[0].islower()
    if goes_on and not is_locked and written[0].word not in masker.language.always_capital:
        spellings[0] = spellings[0][0].lower() + spellings[0][1:]
    return "".join(space + spelling for space, spelling in zip(spaces, spellings, strict=True))


def _space(
    passage: Passage, written: Sequence[OutputToken], places: Sequence[int | None], index: int, masker: Masker
) -> str:
    """Before the token at `index`."""
    text, tokens, spaced_marks = passage.text, passage.tokens, masker.language.spaced_marks
    (left, right), (before, place) = written[index - 1 : index + 1], places[index - 1 : index + 1]

    def gap(place: int) -> str:
        return text[tokens[place - 1].end : tokens[place].start] if 0 < place < len(tokens) else " "

    def is_mark(place: int) -> bool:
        word = tokens[place].word
        return tokens[place].locked and (word[0] == "$" or not word[-1].isalnum())

    def is_word(place: int) -> bool:
        return 0 <= place < len(tokens) and tokens[place].word[0].isalnum()

    if right.clings and not (place is not None and tokens[place].locked):
        if right.word in spaced_marks and not left.clings:
            others = (gap(at) for at, token in enumerate(tokens) if token.word in spaced_marks)
            return max(others, key=len, default=" ") if place is None else gap(place)
        return " " * (masker.tokenised and passage.habits.tokenised and right.word not in CLITICS)
    if place is not None and before == place - 1:
        return gap(place)
    ordinary = " " * (right.spaced and spaced(left.word, right.word))
    # A mask is shown with spaces, so only the passage tells whether a word touches it, as in `{n}times`.
    if place is not None and is_mark(place):
        is_alike = is_word(place - 1) and left.word[-1].isalnum()
        return gap(place) if is_alike else ordinary
    if before is not None and is_mark(before):
        is_alike = is_word(before + 1) and right.word[0].isalnum()
        return gap(before + 1) if is_alike else ordinary
    return " " * right.spaced


def _spelling(passage: Passage, written: Sequence[OutputToken], place: int | None, index: int) -> str:
    text, token, apostrophe = passage.text, written[index], passage.habits.apostrophe
    spelling = token.spelling.replace("’", "'")
    if place is not None:
        old = text[passage.tokens[place].start : passage.tokens[place].end]
        if passage.tokens[place].locked or old.replace("’", "'") == spelling:
            return old
    if spelling == "'" and (token.spaced or not index or written[index - 1].word == "("):  # it opens
        return "‘" if apostrophe == "’" else "'"
    if spelling == '"':
        quotes, ours = _QUOTES.findall(text), [at for at, each in enumerate(written) if each.spelling == '"']
        return quotes[ours.index(index)] if len(quotes) == len(ours) else spelling
    if spelling in _TYPEWRITTEN and spelling not in text:
        spelling = next((text[t.start : t.end] for t in passage.tokens if t.word == token.word), spelling)
    return spelling.replace("'", apostrophe)
