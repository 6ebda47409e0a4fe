"""A blind reading of several systems' rewrites of the test set. Run it in a workspace.

`sheets FOLDER SYSTEM...` writes the shuffled sheets. Each reader saves `ITEM VERDICT` lines beside theirs,
as `sheet-N.txt`. `score FOLDER` then prints CSV. docs/evaluation.md has the verdicts.
"""

import argparse
import csv
import json
import random
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import binomtest, mannwhitneyu

from restyle.artifacts import layout
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.corpus import read_cases
from restyle.artifacts.schemas.outputs import OUTPUTS
from restyle.artifacts.schemas.scores import SCORES
from restyle.config.params import load_params
from restyle.metrics.facts import HUMAN_SCORES
from restyle.metrics.surprisal import as_prose

VERDICTS = ("ok", "style", "broken", "meaning")
JUDGED = ("usable", "joint")
ROWS_A_SHEET = 200

Row = dict[str, Any]


def write_sheets(folder: Path, rows: Sequence[Row]) -> None:
    """Each row has a `target`, a `source` and an `output`. A rewrite that several have is read once."""
    items = sorted(set(map(_as_shown, rows)))
    random.Random(0).shuffle(items)
    folder.mkdir(parents=True)
    count = -(-len(items) // ROWS_A_SHEET)
    for sheet in range(count):
        lines = ("\t".join([str(number), *items[number]]) for number in range(sheet, len(items), count))
        text = "\n".join(["item\ttarget style\tsource\trewrite", *lines, ""])
        (folder / f"sheet-{sheet + 1}.tsv").write_text(text, encoding="utf-8")
    numbers = {item: number for number, item in enumerate(items)}
    (folder / "key.json").write_text(json.dumps([row | {"item": numbers[_as_shown(row)]} for row in rows]))


def read_verdicts(folder: Path) -> list[Row]:
    lines = (line.split() for path in folder.glob("sheet-*.txt") for line in path.read_text().splitlines())
    verdicts = {int(item): verdict for item, verdict in filter(None, lines)}
    rows = json.loads((folder / "key.json").read_text())
    if unread := [row["item"] for row in rows if verdicts.get(row["item"]) not in VERDICTS]:
        raise SystemExit(f"item {unread[0]} has none of the verdicts {', '.join(VERDICTS)}")
    return [row | {"verdict": verdicts[row["item"]], "ok": verdicts[row["item"]] == "ok"} for row in rows]


def area(rows: Sequence[Row], key: str) -> float:
    """Under the ROC curve: the chance that an acceptable rewrite outranks another."""
    good, bad = ([row[key] for row in rows if row["ok"] == side] for side in (True, False))
    return mannwhitneyu(good, bad).statistic / (len(good) * len(bad))


def kappa(rows: Sequence[Row], key: str) -> float:
    ours, theirs = (np.array([row[name] for row in rows]) for name in (key, "ok"))
    chance = ours.mean() * theirs.mean() + (1 - ours.mean()) * (1 - theirs.mean())
    return ((ours == theirs).mean() - chance) / (1 - chance)


def print_csv(table: Sequence[Row]) -> None:
    columns = list(dict.fromkeys(key for row in table for key in row))
    writer = csv.DictWriter(sys.stdout, columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows(table)


def _as_shown(row: Row) -> tuple[str, str, str]:
    spelt = str if row.get("as_is") else as_prose
    return row.get("described") or row["target"], spelt(row["source"]), spelt(row["output"])


def _drawn(systems: Iterable[str], inputs: int) -> list[Row]:
    """`inputs` a direction. Of a benchmark, odd cases: outputs for even ones set the judges' thresholds."""
    cases, params, chosen = read_cases(), load_params(), []
    for target in sorted({case.target for case in cases}):
        numbers = [number for number, case in enumerate(cases) if case.target == target]
        numbers = [number for number in numbers if number % 2 or params.data.benchmark is None]
        chosen += random.Random(0).sample(numbers, len(numbers))[:inputs]
    rows, described = [], params.teacher.describe
    for system in systems:
        if system == "human":
            scores = HUMAN_SCORES
            outputs = [{"output": case.references[0]} if case.references else {} for case in cases]
        else:
            scores = layout.SCORES / f"{system}.parquet"
            written = read_table(layout.OUTPUTS / scores.name, OUTPUTS).to_pylist()
            by_case = {(row["source"], row["target"]): row for row in written}  # a slow system has only some
            outputs = [by_case.get((case.source, case.target), {}) for case in cases]
        # The judges need not have run.
        judged = (
            {row["case"]: row for row in read_table(scores, SCORES).to_pylist()} if scores.exists() else {}
        )
        for number in filter(outputs.__getitem__, chosen):
            shown = {"system": system, "source": cases[number].source, "target": cases[number].target}
            if description := described.get(shown["target"]):  # the reader must be told what the style is
                shown["described"] = f"{shown['target']} ({description})"
            rows.append(outputs[number] | shown | {key: judged[number][key] for key in JUDGED if judged})
    return rows


def _figures(rows: Sequence[Row]) -> Row:
    interval = binomtest(sum(row["ok"] for row in rows), len(rows)).proportion_ci(method="wilson")
    found: Row = {"read": len(rows), "acceptable": _share(rows)}
    found |= {"acceptable_low": 100 * interval.low, "acceptable_high": 100 * interval.high}
    for target in sorted({row["target"] for row in rows}):
        found[f"acceptable_to_{target}"] = _share([row for row in rows if row["target"] == target])
    found |= {f"kappa_{key}": kappa(rows, key) for key in JUDGED if all(key in row for row in rows)}
    if all(row.get("quality") is not None for row in rows):
        changed = [row for row in rows if row["status"] == "changed"]
        found |= {"changed": 100 * len(changed) / len(rows), "acceptable_changed": _share(changed)}
        found |= {f"area_{key}": area(rows, key) for key in ("quality", "confidence")}
    return {key: round(value, 4) for key, value in found.items()}


def _share(rows: Sequence[Row]) -> float:
    return 100 * sum(row["ok"] for row in rows) / max(len(rows), 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=("sheets", "score"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("systems", nargs="*", help="names in the report, or `human`")
    parser.add_argument("--inputs", type=int, default=100, help="of each direction")
    options = parser.parse_args()
    if options.step == "sheets":
        write_sheets(options.folder, _drawn(options.systems, options.inputs))
        return
    rows = read_verdicts(options.folder)
    groups = {
        name: [row for row in rows if row["system"] == name]
        for name in dict.fromkeys(row["system"] for row in rows)
    }
    print_csv([{"system": name, **_figures(group)} for name, group in (groups | {"all": rows}).items()])


if __name__ == "__main__":
    main()
