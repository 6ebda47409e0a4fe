"""What the student's decoder is asked for, in batches that fit in memory."""

from collections.abc import Collection, Sequence

from restyle.limits import chunks
from restyle.nn.causal.decoder import Completion, Decoder, Request

MOST_COPY_NLL = 6.0  # a text whose copy is less likely than this seldom has the style
_CELLS_IN_A_BATCH = 12_000  # of the KV cache: 0.7 GB for the default base


def request_for(start: Sequence[int], copy: Sequence[int], writable: Collection[int] = ()) -> Request:
    """`copy` is a reply that repeats the text, with its stop."""
    return Request(start, 3 * len(copy) // 2 + 11, copy, writable, MOST_COPY_NLL)


def complete(
    decoder: Decoder, requests: Sequence[Request], biases: Sequence[float]
) -> list[list[Completion]]:
    """For each request and each bias. Texts of like length share a batch, so that they end together."""
    order = sorted(range(len(requests)), key=lambda row: requests[row].limit)
    found: dict[int, list[Completion]] = {}
    for rows in chunks(order, lambda row: requests[row].cells(len(biases)), lambda: _CELLS_IN_A_BATCH):
        found |= zip(rows, decoder.complete([requests[row] for row in rows], biases), strict=True)
    return [found[row] for row in range(len(requests))]


def copy_nll(copy: Completion) -> float:
    """Capped where the decoder cuts a forced copy off."""
    return min(copy.nll, MOST_COPY_NLL)
