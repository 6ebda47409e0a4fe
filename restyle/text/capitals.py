"""What a corpus shows of capitals that mark no name, such as those of German nouns or of a polite "you"."""

import re
from collections import Counter
from collections.abc import Iterable, Set
from typing import NamedTuple, Self

_IN_MID_SENTENCE = re.compile(r"(?<=[\w,] )[^\W\d_]++(?>(?:['-][^\W\d_]++)*)")
_MOST_WORDS = 30_000
_NOUNS_SHARE = 0.15  # of the words in mid-sentence; names alone seldom give so many a capital
_FEWEST_USES = 3
_LEAST_LOWER = 0.1  # of a word's uses with a capital


class Capitals(NamedTuple):
    """How often each word in mid-sentence has one, and how often not."""

    upper: Counter[str]
    lower: Counter[str]

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        found = cls(Counter(), Counter())
        for text in texts:
            for word in _IN_MID_SENTENCE.findall(text):
                if word.islower():
                    found.lower[word] += 1
                elif word[0].isupper() and not word.isupper():
                    found.upper[word.lower()] += 1
        return found

    def usual(self) -> frozenset[str]:
        """The words that mostly have one."""
        return frozenset(w for w, uses in self.upper.most_common(_MOST_WORDS) if uses > self.lower[w])

    def twofold(self, other: "Capitals") -> frozenset[str]:
        """Words that mostly have one here and mostly none there, and so are two words: `Sie` and `sie`."""
        return frozenset(
            w
            for w in self.usual()
            if other.lower[w] > max(other.upper[w], _FEWEST_USES - 1) and self.upper[w] >= _FEWEST_USES
        )

    def nameless(self, marked: Set[str]) -> frozenset[str]:
        """Words that may be edited though they have one. `marked` are those that lean to a style."""
        also_lower = {w for w, n in self.lower.most_common(_MOST_WORDS) if n >= _LEAST_LOWER * self.upper[w]}
        nouns_have_one = self.upper.total() > _NOUNS_SHARE * (self.upper.total() + self.lower.total())
        return frozenset(also_lower.union(marked) if nouns_have_one else also_lower.intersection(marked))
