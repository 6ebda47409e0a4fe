"""A workspace's verdicts, set against what its judges made of the same rewrites."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

import pyarrow as pa

from restyle.artifacts import layout
from restyle.artifacts.disk import read_json, sha256, write_json
from restyle.config.params import Params
from restyle.errors import RestyleError, warn
from restyle.metrics.calibration import Calibrations
from restyle.metrics.facts import CALIBRATION
from restyle.metrics.ratings import item_code
from restyle.metrics.recalibration import Item, Readers, counted, item_of, items_in
from restyle.metrics.verdicts import read_verdicts
from restyle.text.fingerprints import hash_of

_CACHE = layout.STATE / "judged.json"


def workspace_readers(
    params: Params, calibrations: Calibrations, scores: Iterable[pa.Table], *, may_skip: bool = False
) -> Readers:
    """The judges run only on a rewrite that has a new verdict and is in none of these scores.

    `may_skip` leaves such verdicts out if the judges cannot be loaded, as in a clone with no network.
    """
    verdicts = counted([verdict for verdict in read_verdicts() if verdict.target in calibrations.targets])
    items = list(dict.fromkeys(map(item_of, verdicts)))
    key = _judges_key(params) if items else ""
    judged = _known(items, scores, key) if items else {}
    if new := [item for item in items if item not in judged]:
        try:
            judged |= _judged_now(params, calibrations, new)
        except RestyleError as error:
            if not may_skip:
                raise
            warn(f"the verdicts on {len(new):,} rewrites are left out of the estimate: {error}")
    if judged:
        _store(judged, key)
    kept = [verdict for verdict in verdicts if item_of(verdict) in judged]
    return Readers(
        kept, judged, doubt=calibrations.doubt, resamples=params.report.resamples, seed=params.seed
    )


def _judges_key(params: Params) -> str:
    """Without pairs, the calibration says nothing of the judges of meaning and fluency."""
    return f"{sha256(CALIBRATION)} {params.keeps} {hash_of(params.evaluation.model_dump_json()):x}"


def _known(items: Sequence[Item], scores: Iterable[pa.Table], key: str) -> dict[Item, float]:
    """The cache comes first, so that the gate and the report have the same chances to the last digit."""
    found: dict[Item, float] = {}
    for table in scores:
        for text, chance in (("source", "source_acceptable"), ("attempt", "acceptable")):
            found.update(zip(items_in(table, text), table[chance].to_pylist(), strict=True))
    with suppress(OSError, ValueError, KeyError, TypeError):  # it is missing, damaged or of other judges
        cached = read_json(_CACHE)[key]
        found |= {item: float(cached[code]) for item in items if (code := item_code(*item)) in cached}
    return {item: found[item] for item in items if item in found}


def _judged_now(params: Params, calibrations: Calibrations, items: Sequence[Item]) -> dict[Item, float]:
    from restyle.metrics.judges import Judges
    from restyle.runtime.devices import choose_device

    judges = Judges.load(layout.JUDGES, params.evaluation, params.keeps, choose_device(params.device))
    return dict(zip(items, judges.calibrated(calibrations).chances(items), strict=True))


def _store(judged: Mapping[Item, float], key: str) -> None:
    with suppress(OSError):  # a query may be of a workspace that cannot be written to
        write_json(_CACHE, {key: {item_code(*item): value for item, value in judged.items()}})
