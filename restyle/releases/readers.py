"""A workspace's verdicts, set against what its judges made of the same rewrites."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

import pyarrow as pa

from restyle.artifacts import layout
from restyle.artifacts.disk import read_json, sha256, write_json
from restyle.config.params import Params
from restyle.metrics.calibration import Calibrations
from restyle.metrics.facts import CALIBRATION
from restyle.metrics.ratings import item_code
from restyle.metrics.recalibration import Item, Readers, counted, item_of, items_in
from restyle.metrics.verdicts import read_verdicts

_CACHE = layout.STATE / "judged.json"


def workspace_readers(params: Params, calibrations: Calibrations, scores: Iterable[pa.Table]) -> Readers:
    """The judges run only on a rewrite that has a new verdict and is in none of these scores."""
    verdicts = counted([verdict for verdict in read_verdicts() if verdict.target in calibrations.targets])
    judged = (
        _judged(params, calibrations, list(dict.fromkeys(map(item_of, verdicts))), scores) if verdicts else {}
    )
    return Readers(
        verdicts, judged, doubt=calibrations.doubt, resamples=params.report.resamples, seed=params.seed
    )


def _judged(
    params: Params, calibrations: Calibrations, items: Sequence[Item], scores: Iterable[pa.Table]
) -> dict[Item, float]:
    version, cached = sha256(CALIBRATION), {}
    with suppress(OSError, ValueError, KeyError, TypeError):
        cached = dict(read_json(_CACHE)[version])
    known: dict[Item, float] = {}
    for table in scores:
        for text, chance in (("source", "source_acceptable"), ("attempt", "acceptable")):
            known.update(zip(items_in(table, text), table[chance].to_pylist(), strict=True))
    known |= {item: cached[code] for item in items if (code := item_code(*item)) in cached}
    if new := [item for item in items if item not in known]:
        from restyle.metrics.judges import Judges
        from restyle.runtime.devices import choose_device

        judges = Judges.load(layout.JUDGES, params.evaluation, params.keeps, choose_device(params.device))
        known.update(zip(new, judges.calibrated(calibrations).chances(new), strict=True))
    if (wanted := {item_code(*item): known[item] for item in items}) != cached:
        with suppress(OSError):  # a query may be of a workspace that cannot be written to
            write_json(_CACHE, {version: wanted})
    return known
