"""A rewrite mostly repeats its source, so the source is a draft of what comes next (Sun et al. 2021)."""

from collections.abc import Sequence

_SHORTEST, _LONGEST = 3, 12  # tokens; each wrong one is wasted work, and each pass reads all the weights


def continuation(source: Sequence[int], written: Sequence[int]) -> tuple[Sequence[int], int]:
    """The rest of the source after the longest match of the last tokens written, and that match's length.

    There is none just after a new word. Of two matches as long, the one nearer to its own place is taken.
    """

    def matched(end: int) -> int:
        pairs = zip(reversed(source[:end]), reversed(written), strict=False)
        return next((count for count, (a, b) in enumerate(pairs) if a != b), min(end, len(written)))

    if not written:
        return source, 0
    ends = [end for end in range(1, len(source)) if source[end - 1] == written[-1]]
    if not ends:
        return (), 0
    end = max(ends, key=lambda end: (matched(end), -abs(end - len(written))))
    return source[end:], matched(end)


def draft_length(matched: int) -> int:
    """The longer a rewrite has been copying, the longer it is likely to go on."""
    return min(_SHORTEST + matched, _LONGEST)
