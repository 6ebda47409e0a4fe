"""A few of a system's good and bad rewrites, evenly spaced so that they are typical."""

from typing import NamedTuple

from restyle.tasks.report.tables import Rows

_SHOWN = 3
_SHORT = 240  # characters


class Example(NamedTuple):
    failed: list[str]  # why the judges doubt it
    direction: str
    number: int
    source: str
    output: str
    status: str | None


def examples(cases: Rows, system: str) -> tuple[list[Example], list[Example]]:
    """The good and the bad, from the rows of `queries/explorer.sql`."""
    found = [
        Example(failed, case["direction"], case["number"], case["source"], output, status)
        for case in cases
        for name, output, failed, *_, status in case["rewrites"]
        if name == system
    ]
    good = [example for example in found if not example.failed]
    bad = [example for example in found if example.failed]
    return _spaced(good), _spaced(bad)


def _spaced(found: list[Example]) -> list[Example]:
    """Sorted first, so that each fault and direction is shown about as often as it occurs."""
    short = [example for example in found if len(example.source) <= _SHORT]
    found = sorted(short if len(short) >= _SHOWN else found)
    count = min(_SHOWN, len(found))
    return [found[(2 * place + 1) * len(found) // (2 * count)] for place in range(count)]
