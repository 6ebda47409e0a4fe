"""What a table of training sentences tells about its language and its words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

import pyarrow as pa
import pyarrow.compute as pc

from restyle.text.capitals import Capitals
from restyle.text.languages import language_named, language_of
from restyle.text.languages.neutral import Language
from restyle.text.lexicon import Lexicon, nameless_words


def language_in(sentences: pa.Table, code: str | None) -> Language:
    """A corpus that names none is only English or not."""
    return language_named(code) if code else language_of(_count(pc.list_flatten(sentences["words"])))


def lexicon_of(sentences: pa.Table, styles: Sequence[str], code: str | None = None) -> Lexicon:
    words, language = pc.list_flatten(sentences["words"]), language_in(sentences, code)
    subjects = words[:-1].filter(pc.is_in(words[1:], pa.array(sorted(language.after_subjects), pa.string())))
    by_style = [word_counts(sentences, style) for style in styles]
    lexicon = Lexicon.from_counts(by_style, _count(subjects), language)
    texts = sentences["text"]
    if not language.learns_capitals:
        return replace(lexicon, nameless=nameless_words(texts.to_pylist(), language))
    of_styles = [Capitals.of(texts.filter(pc.equal(sentences["style"], s)).to_pylist()) for s in styles]
    twofold = frozenset(
        word for capitals, other in permutations(of_styles, 2) for word in capitals.twofold(other)
    )
    nameless = Capitals.of(texts.to_pylist()).nameless(lexicon.marked)
    return replace(
        lexicon,
        nameless=nameless,
        capitals=tuple(capitals.usual() for capitals in of_styles),
        twofold=twofold,
    )


def word_counts(sentences: pa.Table, style: str) -> Counter[str]:
    return _count(pc.list_flatten(sentences["words"].filter(pc.equal(sentences["style"], style))))


def _count(words: pa.ChunkedArray) -> Counter[str]:
    return Counter({row["values"]: row["counts"] for row in pc.value_counts(words).to_pylist()})
