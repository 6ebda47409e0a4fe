"""Which words an export may hold. Whatever is not known to be common or public is left out."""

import re
import string
from collections.abc import Mapping, Set
from dataclasses import dataclass

from restyle.corpora.word_rows import ENOUGH_ROWS
from restyle.nn.vocabulary import is_writable
from restyle.text.tokens import CLITICS, NUMBER

_OF_THE_TOKENISER = CLITICS | {NUMBER, "{x}"}
_ABBREVIATION = re.compile(r"[^\W\d_]{1,4}\.|(?:[^\W\d_]\.){2,4}")
_CONSONANT = "[b-df-hj-np-tv-xz]"
_RANDOM_LETTERS = re.compile(rf"{_CONSONANT}{{6}}|^{_CONSONANT}{{5}}|[a-z]{{25}}|^[a-f]{{8,}}$")
_MOST_PARTS = 3  # `over-the-top`; with more, it may be a key or a passphrase


@dataclass(frozen=True)
class ShareableWords:
    rows: Mapping[str, int]  # as `RowCounter` gives them; 0 for what is only ever a piece of an identifier
    pretrained: Set[str]  # the words of the pretrained models' vocabularies, in lower case

    def __call__(self, word: str) -> bool:
        if word in _OF_THE_TOKENISER or (len(set(word)) == 1 and word[0] in string.punctuation):
            return True
        if self.rows.get(word) == 0 or not _is_prose(word):
            return False
        if word in self.pretrained:
            return True
        if self.rows.get(word, 0) < ENOUGH_ROWS or _RANDOM_LETTERS.search(word):
            return False
        parts = word.split("-")
        return len(parts) == 1 or (len(parts) <= _MOST_PARTS and all(len(p) == 1 or self(p) for p in parts))


def _is_prose(word: str) -> bool:
    """A word of letters, an abbreviation, or one mark or emoji."""
    is_mark = not any(map(str.isalnum, word)) and not word.startswith(("{", "<", "["))
    return is_mark or is_writable(word) or _ABBREVIATION.fullmatch(word) is not None
