"""Taking words out of a trained model's vocabulary, for an export."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from torch import Tensor

from restyle.nn.vocabulary import SPECIALS, UNK

WordFilter = Callable[[str], bool]

REDACTED = "<?>"  # no tokeniser gives it, and no method may write it

_IN_ADDRESSES = frozenset("./:@#=?!&%+_~|\\")


class Redaction:
    """The other words keep their ids, so the networks keep their shapes. A redacted one reads as unknown."""

    def __init__(self, words: Sequence[str], is_shareable: WordFilter) -> None:
        self.words = [word if word in SPECIALS or is_shareable(word) else REDACTED for word in words]
        self.removed = {index for index, word in enumerate(self.words) if word == REDACTED}
        # An address may be made of ordinary words, and could be chained back from those that follow a mark.
        self.marks = {index for index, word in enumerate(self.words) if word in _IN_ADDRESSES}
        self.spelt = {
            index
            for index, word in enumerate(self.words)
            if word not in SPECIALS and any(map(str.isalnum, word))
        }

    def of_rows(self, table: Tensor) -> Tensor:
        """[V, ...]. A word's pretrained vector, and all that is made from it, would confirm a guess at it."""
        table = table.clone()
        table[sorted(self.removed)] = table[UNK].clone()
        return table

    def allows(self, phrase: Sequence[int]) -> bool:
        is_address = any(left in self.marks and right in self.spelt for left, right in pairwise(phrase))
        return not is_address and self.removed.isdisjoint(phrase)
