"""The part of the test set on which a slow system is scored."""

from restyle.artifacts.schemas.corpus import Case, read_cases
from restyle.text.fingerprints import hash_of


def sampled_cases(most: int | None) -> dict[int, Case]:
    """By their rows in the test set. They are chosen by hash, so few of them change when it grows."""
    cases = read_cases()
    chosen = sorted(range(len(cases)), key=lambda row: hash_of(cases[row].source))[:most]
    return {row: cases[row] for row in sorted(chosen)}
