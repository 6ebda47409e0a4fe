"""Cutting a sentence's words: into pieces that a network can take, and into clauses."""

from collections.abc import Iterator, Sequence

from restyle.models.rewriter import MAX_WORDS, Words

_JOINTS = frozenset({",", ";", "--", "...", "and", "but", "although", "though", "however", "yet"})


def pieces(words: Sequence[str]) -> Iterator[slice]:
    """Stretches of at most MAX_WORDS that cover the sentence, ending at a clause's end where there is one."""
    start = 0
    while len(words) - start > MAX_WORDS:
        longest = min(MAX_WORDS, len(words) - start - MAX_WORDS // 4)  # leave more than a scrap
        ends = range(start + longest, start + MAX_WORDS // 4, -1)
        end = next((end for end in ends if words[end - 1] in _JOINTS), ends[0])
        yield slice(start, end)
        start = end
    yield slice(start, len(words))


def clauses(words: Words) -> list[Words]:
    """The clauses that have a word in them, or nothing if the sentence is a single clause."""
    joints = [index for index, word in enumerate(words) if word in _JOINTS]
    if not joints:
        return []
    parts = (
        words[left + 1 : right] for left, right in zip([-1, *joints], [*joints, len(words)], strict=True)
    )
    return [part for part in parts if has_word(part)]


def has_word(words: Sequence[str]) -> bool:
    return any(word[0].isalpha() for word in words)
