"""The training pairs nearest to a rewrite: those that remove and add the same words, among the same words."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from restyle.artifacts.schemas.pairs import Pair, both_ways, read_pairs
from restyle.method import Passage
from restyle.models.recast.files import PAIRS
from restyle.text.tokens import words

_SHOWN = 2
_EDIT_WEIGHT = 3  # of a removed or added word, against a kept one


def evidence_in(folder: Path, styles: Sequence[str]) -> Callable[[Passage, str], tuple[str, ...]]:
    """An export has no pairs."""
    return NearestPairs(read_pairs(folder / PAIRS), styles) if (folder / PAIRS).exists() else lambda *_: ()


class NearestPairs:
    def __init__(self, pairs: Sequence[Pair], styles: Sequence[str]) -> None:
        self._pairs = [[p for p in both_ways(pairs, [style]) if p.source != p.output] for style in styles]
        self._index = cache(self._indexed)

    def __call__(self, passage: Passage, text: str) -> tuple[str, ...]:
        pairs, index = self._pairs[passage.target], self._index(passage.target)
        terms = _terms([token.word for token in passage.tokens], words(text))
        scores = index.get_scores(terms + [term for term in terms if term[0] != "="] * (_EDIT_WEIGHT - 1))
        nearest = []
        for _ in range(min(_SHOWN, len(pairs))):
            nearest.append(pairs[best := int(scores.argmax())])
            scores[best] = -1
        return tuple(f"{pair.source} → {pair.output}" for pair in nearest)

    def _indexed(self, target: int) -> Any:
        from bm25s import BM25

        index = BM25()
        terms = [_terms(words(pair.source), words(pair.output)) for pair in self._pairs[target]]
        index.index(terms, show_progress=False)
        return index


def _terms(source: Sequence[str], output: Sequence[str]) -> list[str]:
    old, new = set(source), set(output)
    marked = (("=", old & new), ("-", old - new), ("+", new - old))
    return [mark + word for mark, group in marked for word in sorted(group)]
