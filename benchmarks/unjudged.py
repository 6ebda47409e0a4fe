"""Print, as CSV, the figures that need no judge: the attempts' BLEU each way and chrF, and the costs.

Run it in a workspace once the `transfer` and `external` stages have. On long test sets the judges take longer
than the systems do.
"""

from collections.abc import Sequence

import numpy as np
from reading import Row, print_csv

from restyle.artifacts import layout
from restyle.artifacts.disk import read_json
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.corpus import Case, read_cases, read_language
from restyle.artifacts.schemas.outputs import OUTPUTS, attempts_of
from restyle.config.params import load_params
from restyle.metrics import bleu, chrf
from restyle.tasks.report.entries import entries
from restyle.text.languages import language_named


def overlaps(cases: Sequence[Case], outputs: Sequence[str]) -> Row:
    sums: dict[str, np.ndarray] = {}
    treebank, characters = language_named(read_language()).treebank, np.zeros(chrf.WIDTH)
    for case, output in zip(cases, outputs, strict=True):
        if counts := bleu.statistics(treebank(output), list(map(treebank, case.references))):
            for key in ("multi_bleu", f"multi_bleu_to_{case.target}"):
                sums[key] = np.add(sums.get(key, 0), counts)
            characters += np.array(chrf.statistics(output, case.references))
    found = {key: round(float(bleu.corpus_bleu(total)), 4) for key, total in sums.items()}
    return found | {"chrf": round(float(chrf.corpus_chrf(characters)), 4)} if found else {}


def minutes(entry: Row) -> Row:
    """Charged as the report charges them."""
    shared = [*entry["needs"], *(f"pretrain-{need}" for need in entry["needs"])]
    shared += ["teacher", "offers-*"] * ("pairs" in entry["needs"])
    shared += ["teacher"] * load_params().is_small_start
    stages = {"checker", *shared} | {
        f"{step}-{system}" for step in ("index", "train") for system in (entry["weights"], *entry["members"])
    }
    costs = [read_json(path) for stage in stages for path in layout.COSTS.glob(f"{stage}.json")]
    return {"minutes": round(sum(cost["cpu_seconds"] for cost in costs) / 60, 2)}


def speed(system: str) -> Row:
    cost = read_json(layout.COSTS / f"transfer-{system}.json")
    return {"speed": cost["sentences_per_cpu_second"], "asked": round(100 * cost["teachers_share"], 2)}


def main() -> None:
    cases, table = read_cases(), []
    for entry in entries(load_params(), read_json(layout.SUMMARY)):
        if (path := layout.OUTPUTS / f"{entry['system']}.parquet").exists():
            row = {key: entry[key] for key in ("system", "learnt_from")}
            row |= overlaps(cases, attempts_of(read_table(path, OUTPUTS)))
            table.append(row | (minutes(entry) | speed(entry["system"]) if entry["kind"] == "ours" else {}))
    print_csv(table)


if __name__ == "__main__":
    main()
