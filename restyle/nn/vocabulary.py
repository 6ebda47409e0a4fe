"""Word ids, and which words a method may write."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import torch
from torch import Tensor

from restyle.text.words import Words

PAD, UNK, BOS, EOS = range(4)
SPECIALS = ("<pad>", "<unk>", "<s>", "</s>")

# Words and plain punctuation. Numbers, placeholders and markup would be facts that the model made up.
_WRITABLE = re.compile(r"'?[^\W\d_]+(?:['-][^\W\d_]+)*|[.,!?]")


def is_writable(word: str) -> bool:
    # To `\w`, the vowels of Thai and of Indic scripts are not letters.
    letters = word[:1] + "".join(sign for sign in word[1:] if unicodedata.category(sign)[0] != "M")
    return _WRITABLE.fullmatch(letters) is not None


class Vocabulary:
    """Word ids: the special tokens, then the given words, which come commonest first."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = (*SPECIALS, *(word for word in words if word not in SPECIALS))
        self._ids = {word: index for index, word in enumerate(self.words) if index >= len(SPECIALS)}

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: str) -> bool:
        return word in self._ids

    def encode(self, words: Iterable[str]) -> list[int]:
        return [self._ids.get(word, UNK) for word in words]

    def decode(self, ids: Sequence[int]) -> Words:
        return tuple(self.words[index] for index in ids)

    def writable(self) -> Tensor:
        """[V], True for the words that a method may put into a rewrite."""
        return torch.tensor([is_writable(word) for word in self.words])
