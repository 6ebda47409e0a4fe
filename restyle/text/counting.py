"""What a table of training sentences tells about its language and its words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from restyle.text.languages import language_of
from restyle.text.languages.neutral import Language
from restyle.text.lexicon import Lexicon, nameless_words


def language_in(sentences: pa.Table) -> Language:
    return language_of(_count(pc.list_flatten(sentences["words"])))


def lexicon_of(sentences: pa.Table, styles: Sequence[str]) -> Lexicon:
    by_style = [pc.list_flatten(sentences["words"].filter(pc.equal(sentences["style"], s))) for s in styles]
    words, language = pc.list_flatten(sentences["words"]), language_in(sentences)
    subjects = words[:-1].filter(pc.is_in(words[1:], pa.array(sorted(language.after_subjects), pa.string())))
    lexicon = Lexicon.from_counts([_count(own) for own in by_style], _count(subjects), language)
    return replace(lexicon, nameless=nameless_words(sentences["text"].to_pylist(), language))


def _count(words: pa.ChunkedArray) -> Counter[str]:
    return Counter({row["values"]: row["counts"] for row in pc.value_counts(words).to_pylist()})
