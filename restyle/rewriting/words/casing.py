"""New words take the letter case of their place."""

from collections.abc import Iterator, Sequence

from restyle.text.habits import Habits
from restyle.text.languages.neutral import Slot
from restyle.text.names import is_title
from restyle.text.tokens import CLITICS, Token


def spellings(text: str, tokens: Sequence[Token], slots: Sequence[Slot], habits: Habits) -> Iterator[str]:
    """How each slot of a rewritten sentence is written."""
    written = [text[token.start : token.end] for token in tokens]
    first = next((place for place, token in enumerate(tokens) if _is_content(token.word)), 0)
    capital = written[first][0].isupper() or (tokens[first].locked and habits.cased)
    title, always_capital = is_title(text, tokens, habits.language), habits.language.always_capital
    shouting = _is_shouted("".join(w for w, token in zip(written, tokens, strict=True) if not token.locked))

    opening, spelling = True, ""
    for slot in slots:
        old = "" if slot.place is None else written[slot.place]
        if slot.kept:
            displaced = slot.place == first and not opening
            is_capitalised = slot.word in always_capital or slot.word in habits.capitals
            keeps_capital = title or slot.locked or is_capitalised or shouting or _is_shouted(old)
            spelling = old[0].lower() + old[1:] if displaced and not keeps_capital else old
        else:
            clitic = slot.word in CLITICS
            new = habits.marks.get(slot.word) or slot.word.replace("'", habits.apostrophe)
            emphasised = old[:1].isupper() and old.lower() not in always_capital and slot.place != first
            if shouting or _is_shouted(spelling if clitic else old):
                spelling = new.upper()
            elif habits.language.learns_capitals:
                spelling = _capitalised(new) if slot.word in habits.capitals and habits.cased else new
            elif not clitic and (title or emphasised or (slot.word in always_capital and habits.cased)):
                spelling = _capitalised(new)
            else:
                spelling = new
        if opening and capital and not slot.locked:
            spelling = _capitalised(spelling)
        yield spelling
        opening = (opening and not _is_content(slot.word)) or (slot.word in (".", "!", "?") and not slot.kept)


def _is_content(word: str) -> bool:
    return not word.startswith("<") and any(map(str.isalnum, word))


def _is_shouted(written: str) -> bool:
    return written.isupper() and sum(map(str.isalpha, written)) > 1


def _capitalised(word: str) -> str:
    return word[0].upper() + word[1:]
