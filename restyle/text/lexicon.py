"""What a corpus tells about its words, so that `Worst Pizza Ever` can be told from `Zanzibar Grill`."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

from restyle.text.languages.neutral import Language

_COMMON_WORDS = 1000
_MARKED_RATIO = 3.0
_SUBJECT_SHARE = 0.1
_VERSE_SHARE, _VERSE_USES = 0.05, 50


@dataclass(frozen=True)
class Lexicon:
    common: frozenset[str]  # the corpus's commonest words
    marked: frozenset[str]  # words that are several times as frequent in one style as in another
    language: Language
    nameless: frozenset[str] = frozenset()  # words whose capital marks no name; see `nameless_words`
    capitals: tuple[frozenset[str], ...] = ()  # by style, the words that have one, if they are learnt
    twofold: frozenset[str] = frozenset()  # words whose capital is a style's, and which are others without it

    @classmethod
    def from_counts(
        cls, counts: Sequence[Counter[str]], as_subject: Counter[str], language: Language
    ) -> Self:
        """From how often each word occurs in each style, and how often as a verb's subject."""
        total = sum(counts, Counter[str]())
        sizes = [max(style.total(), 1) for style in counts]
        prior = len(sizes) / sum(sizes)  # one more occurrence in a style of average size

        def is_marked(word: str) -> bool:
            rates = [style[word] / size + prior for style, size in zip(counts, sizes, strict=True)]
            # Names lean to a style too, as people praise their waiter. But `Amy is`, and `awful` never is.
            return (
                max(rates) >= _MARKED_RATIO * min(rates) and as_subject[word] < _SUBJECT_SHARE * total[word]
            )

        words = sorted(
            (w for w, n in total.items() if n > 1 and w[0].isalpha()), key=lambda w: (-total[w], w)
        )
        return cls(frozenset(words[:_COMMON_WORDS]), frozenset(filter(is_marked, words)), language)

    def only(self, is_kept: Callable[[str], bool]) -> Self:
        def kept(words: frozenset[str]) -> frozenset[str]:
            return frozenset(filter(is_kept, words))

        return replace(
            self,
            common=kept(self.common),
            marked=kept(self.marked),
            nameless=kept(self.nameless),
            capitals=tuple(map(kept, self.capitals)),
            twofold=kept(self.twofold),
        )

    def capitals_in(self, style: int) -> frozenset[str]:
        return self.capitals[style] if self.capitals else frozenset()

    def is_ordinary(self, word: str) -> bool:
        return word in self.common or word in self.marked

    def is_foreign(self, word: str) -> bool:
        """Whether the word is in a script that the corpus is not written in."""
        return word[0].isalpha() and script_of(word) not in self._scripts

    def shaped_like(self, word: str) -> list[str]:
        """The ordinary words with its first letter and its length."""
        return self._shapes.get((word[0], len(word)), [])

    @cached_property
    def _shapes(self) -> dict[tuple[str, int], list[str]]:
        shapes: dict[tuple[str, int], list[str]] = {}
        for word in filter(str.isalpha, self.common | self.marked):
            shapes.setdefault((word[0], len(word)), []).append(word)
        return shapes

    @cached_property
    def _scripts(self) -> frozenset[str]:
        return frozenset(map(script_of, self.common))


def nameless_words(texts: Iterable[str], language: Language) -> frozenset[str]:
    """In verse a capital may open a line in mid-sentence. Then a word often written without one is no name.

    A corpus of prose has none: it is told by how seldom words such as `And` follow a lower-case word.
    """
    lower, upper = Counter[str](), Counter[str]()
    for text in texts:
        for before, word in pairwise(text.split()):
            if before.islower() and before[-1].isalpha() and word.isalpha():
                (lower if word.islower() else upper)[word.lower()] += 1
    small = language.lower_in_titles - {"a", "the"}  # these also begin names
    if sum(upper[word] for word in small) < max(_VERSE_SHARE * upper.total(), _VERSE_USES):
        return frozenset()
    return frozenset(word for word, uses in lower.items() if 2 * uses >= upper[word])


def script_of(word: str) -> str:
    return "LATIN" if word.isascii() else unicodedata.name(word[0], "").partition(" ")[0]
