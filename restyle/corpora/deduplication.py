"""Which of several equal sentences is kept, if any."""

from enum import IntEnum

import numpy as np
import pyarrow as pa

from restyle.corpora.records import split_of


class Fate(IntEnum):
    """What became of a sentence. A row's fate is the first of its sentences' fates in this order."""

    KEPT = 0
    CONFLICTING_LABEL = 1
    DUPLICATE = 2
    TOO_LONG = 3
    NO_LABEL = 4
    EMPTY = 5


def deduplicated(sentences: pa.Table, *, in_file_order: bool) -> np.ndarray:
    """The column `fate`, with all but one of equal sentences dropped, or all if their labels differ."""
    label, fate, key = (sentences[name].to_numpy().copy() for name in ("label", "fate", "key"))
    usable = np.flatnonzero(fate == Fate.KEPT)
    _, group, counts = np.unique(key[usable], return_inverse=True, return_counts=True)
    repeats = usable[counts[group] > 1]
    if not in_file_order:
        repeats = repeats[_precedence(sentences.select(["text", "split", "rank"]).take(repeats))]
    _, first, group = np.unique(key[repeats], return_index=True, return_inverse=True)
    original = repeats[first][group]
    fate[repeats[original != repeats]] = Fate.DUPLICATE
    fate[repeats[np.isin(group, group[label[original] != label[repeats]])]] = Fate.CONFLICTING_LABEL
    return fate


def _precedence(repeats: pa.Table) -> np.ndarray:
    """A sentence that rows of several splits share stays in the one that its own hash gives, if it is there.

    So it keeps its split in any order of the rows, and only a new row that repeats it can move it.
    """
    split, rank = repeats["split"].to_numpy(), repeats["rank"].to_numpy()
    encoded = repeats["text"].combine_chunks().dictionary_encode()
    hashed = np.array([split_of(text) for text in encoded.dictionary.to_pylist()])[encoded.indices.to_numpy()]
    return np.lexsort((rank, split, split != hashed))
