"""Cutting a long sentence into pieces that a network can take."""

from collections.abc import Container, Iterator, Sequence

from restyle.text.words import MAX_WORDS


def pieces(words: Sequence[str], joints: Container[str]) -> Iterator[slice]:
    """Stretches of at most MAX_WORDS that cover the sentence, ending at a clause's end where there is one."""
    start = 0
    while len(words) - start > MAX_WORDS:
        longest = min(MAX_WORDS, len(words) - start - MAX_WORDS // 4)  # leave more than a scrap
        ends = range(start + longest, start + MAX_WORDS // 4, -1)
        end = next((end for end in ends if words[end - 1] in joints), ends[0])
        yield slice(start, end)
        start = end
    yield slice(start, len(words))


def has_word(words: Sequence[str]) -> bool:
    return any(word[0].isalpha() for word in words)
