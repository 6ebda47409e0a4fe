"""The deletion baseline: remove the words that the training corpus marks as the source's style."""

from collections import Counter
from collections.abc import Sequence

import pyarrow as pa

from restyle.artifacts.schemas.corpus import Case
from restyle.text.counting import word_counts
from restyle.text.languages import OTHER
from restyle.text.languages.neutral import Language

# A word is marked when its smoothed rate in the source style is this many times that in the target style
# (the salience of Li et al. 2018, section 3.1, for single words).
_SALIENCE = 5.0


def delete_marked_words(train: pa.Table, cases: Sequence[Case], language: Language = OTHER) -> list[str]:
    directions = {(case.style, case.target) for case in cases}
    counts = {style: word_counts(train, style) for direction in directions for style in direction}
    marked = {(style, target): _marked(counts[style], counts[target]) for style, target in directions}
    return [_without(case.source, marked[case.style, case.target], language) for case in cases]


def _marked(source: Counter[str], target: Counter[str]) -> set[str]:
    scale = source.total() / target.total()
    return {word for word, count in source.items() if count + 1 >= _SALIENCE * (scale * target[word] + 1)}


def _without(text: str, marked: set[str], language: Language) -> str:
    for token in reversed(language.tokenize(text)):
        if token.word in marked and not token.locked:
            text = text[: token.start].rstrip(" ") + text[token.end :]
    return text.strip()
