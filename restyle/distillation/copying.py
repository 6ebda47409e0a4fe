"""A bonus for the token that goes on copying the source, so that a teacher edits only where it is sure."""

from collections.abc import Sequence
from typing import NamedTuple

from torch import Tensor


class CopyBonus(NamedTuple):
    sources: Sequence[Sequence[int]]  # each row's tokens, as a reply that repeated it would have them
    nats: float

    def added(self, log_probs: Tensor, rows: Sequence[int], written: Sequence[Sequence[int]]) -> Tensor:
        """`log_probs` [rows, vocabulary] are of the token that follows what each row has `written`."""
        scores = log_probs.clone()
        for place, (row, tokens) in enumerate(zip(rows, written, strict=True)):
            if (token := _next_in(self.sources[row], tokens)) is not None:
                scores[place, token] += self.nats
        return scores


def _next_in(source: Sequence[int], written: Sequence[int]) -> int | None:
    """What follows the longest match of the last tokens written. None just after a new word."""

    def matched(end: int) -> int:
        pairs = zip(reversed(source[:end]), reversed(written), strict=False)
        return next((count for count, (a, b) in enumerate(pairs) if a != b), min(end, len(written)))

    if not written:
        return source[0]
    ends = [end for end in range(1, len(source)) if source[end - 1] == written[-1]]
    return source[max(ends, key=matched)] if ends else None
