"""What each student's own workspace estimates of the suite's rewrites, against the blind reading of them.

`SUITE` and `OTHERS` are folders of `suite.py` that have been read, the second run with `--skip`. The
estimate is of `SUITE`, and the verdicts are on the student's rewrites in `OTHERS`. A style that has no text
left for `OTHERS` gives its last ones for the verdicts. It prints CSV.
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from contextlib import chdir
from pathlib import Path
from statistics import fmean

import torch
from reading import Row, print_csv, read_verdicts
from students import run_stage
from styles import STYLES

from restyle.artifacts import layout
from restyle.config.params import load_params
from restyle.metrics.calibration import Calibrations
from restyle.metrics.judges import Judges
from restyle.metrics.recalibration import Item, Readers
from restyle.metrics.verdicts import Verdict

VERDICTS = 50
SYSTEMS = ("student", "style-file")


def figures(rows: Sequence[Row], others: Sequence[Row]) -> dict[str, float]:
    """Of one style, in its workspace. Each `-error` is the estimate less the reading, in points."""
    params, calibrations = load_params(), Calibrations.read()
    judges = Judges.load(layout.JUDGES, params.evaluation, params.keeps, torch.device("cpu"))
    items = list(dict.fromkeys(map(_item, [*rows, *others])))
    judged = dict(zip(items, judges.calibrated(calibrations).chances(items), strict=True))

    def error(own: Sequence[Row], read: Sequence[Row] = ()) -> float:
        verdicts = [Verdict(r["source"], r["output"], r["target"], r["ok"], "reader", "dev") for r in read]
        readers, items = Readers(verdicts, judged, doubt=calibrations.doubt), list(map(_item, own))
        chances = readers.chances(items, [judged[item] for item in items])
        return 100 * (chances.values.mean() - fmean(row["ok"] for row in own))

    by_system = {name: [row for row in rows if row["system"] == name] for name in SYSTEMS}
    found = {f"{name}-error": error(own) for name, own in by_system.items() if own}
    own = by_system["student"]
    own, read = (own, others[:VERDICTS]) if others else (own[:-VERDICTS], own[-VERDICTS:])
    return found | {"student-error-after-verdicts": error(own, read)}


def _item(row: Row) -> Item:
    return Item(row["source"], row["target"], row["output"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path)
    parser.add_argument("others", type=Path)
    parser.add_argument("--students", type=Path, help="the folder that has them, if not SUITE")
    options = parser.parse_args()
    torch.set_num_threads(1)
    rows = [row for row in read_verdicts(options.suite / "sheets") if row["system"] in SYSTEMS]
    others = [row for row in read_verdicts(options.others / "sheets") if row["system"] == "student"]
    table: dict[str, Row] = defaultdict(dict)
    for name in (name for name in STYLES if any(row["target"] == name for row in rows)):
        workspace = (options.students or options.suite) / name / "workspace"
        run_stage(workspace, "evaluate-cases")
        with chdir(workspace):
            found = figures(*([row for row in each if row["target"] == name] for each in (rows, others)))
        for label, value in found.items():
            table[label][name] = round(value, 1)
    print_csv([{"system": label, **values} for label, values in table.items()])


if __name__ == "__main__":
    main()
