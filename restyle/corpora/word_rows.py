"""In how many rows each word stands by itself, which decides whether an export may hold it."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator

import pyarrow as pa
import pyarrow.compute as pc

from restyle.text.languages.unspaced import LETTERS
from restyle.text.tokens import Token

ENOUGH_ROWS = 5  # counts stop here

_RUN = re.compile(rf"[^\s{LETTERS}]++")
# `a.b` is left out, for `e.g.`, and so is `well...maybe`.
_INNER_MARKS = r"(?!\.\.) [!-&(-,.:-?\[-`{-~]++"
_IN_AN_IDENTIFIER = re.compile(rf"[\d_@\#/\\=] | \w\w {_INNER_MARKS} \w | \w {_INNER_MARKS} \w\w", re.VERBOSE)
# In a script without spaces, or in tokenised text.
_LOOSE_ADDRESS = re.compile(r"(?<!\S)(?>(?:\w++ \. ){0,3})[^\s@]*+ ?@ ?\S++(?>(?: \. \w++)*)")


class RowCounter:
    """A piece of an address, id or code counts for no row. A word in capitals may be a code: it gets one."""

    def __init__(self) -> None:
        self._rows: dict[str, dict[int, Hashable]] = defaultdict(dict)  # the first row of each text
        self._in_capitals: set[str] = set()
        self._frequent: set[str] = set()

    def add(self, row: Hashable, text: str, tokens: Iterable[Token]) -> None:
        """The sides of a pair have one `row`. A copy of a text adds nothing."""
        if not (tokens := [token for token in tokens if token.word not in self._frequent]):
            return
        covered, key = bytearray(len(text)), hash(text)
        for start, end in identifiers_in(text):
            covered[start:end] = b"\1" * (end - start)
        for start, end, word, _ in tokens:
            if covered[start] and any(map(str.isalnum, word)):
                continue
            if any(map(str.isupper, text[start + 1 : end])):
                self._in_capitals.add(word)
            elif word not in self._frequent:
                self._rows[word].setdefault(key, row)
                if len(set(self._rows[word].values())) == ENOUGH_ROWS:
                    self._frequent.add(word)

    def counts(self) -> dict[str, int]:
        counted = {word: len(set(rows.values())) for word, rows in self._rows.items()}
        return dict.fromkeys(self._in_capitals, 1) | counted


def identifiers_in(text: str) -> Iterator[tuple[int, int]]:
    """Spans that may be an address, an id or a code, whole, however the tokeniser cuts them up."""
    yield from (run.span() for run in _RUN.finditer(text) if _IN_AN_IDENTIFIER.search(run[0]))
    if "@" in text:
        yield from (address.span() for address in _LOOSE_ADDRESS.finditer(text))


def benchmark_rows(sentences: pa.Table) -> dict[str, int]:
    """A benchmark has a sentence a row."""
    words = sentences["words"]
    uses = pa.table({"word": pc.list_flatten(words), "row": pc.list_parent_indices(words)})
    counts = uses.group_by("word", use_threads=False).aggregate([("row", "count_distinct")]).to_pydict()
    return {
        word: min(rows, ENOUGH_ROWS)
        for word, rows in zip(counts["word"], counts["row_count_distinct"], strict=True)
    }
