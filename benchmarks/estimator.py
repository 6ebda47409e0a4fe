"""Fit the weights of a style file's quality estimator, on the suite's dev texts.

`sheets FOLDER` has the teacher write every candidate, and pools them for a blind reading. `fit FOLDER` then
prints the weights for `restyle/quality/weights.py`, and how each style fares by weights fitted on the others.
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import numpy as np
import torch
from reading import Row, print_csv, read_verdicts, write_sheets
from scipy.optimize import minimize
from scipy.special import log_expit
from styles import STYLES, as_shown, style_named, write_style

import restyle
from restyle.distillation.local import shared_teacher
from restyle.distillation.scoring import scoring
from restyle.distillation.settings import TeacherConfig
from restyle.method import Candidate
from restyle.quality import weights
from restyle.quality.check import Check
from restyle.quality.estimator import Estimator
from restyle.runtime.devices import choose_device
from restyle.styles.file import read_style

_PENALTY = 5.0  # L2, on standardised features


def candidates(folder: Path, options: argparse.Namespace) -> list[Row]:
    """A row for each text that the estimator is asked about. A passage with no valid candidate has none."""
    torch.set_num_threads(options.threads)
    rows, check = [], Estimator.check
    _loaded_once = shared_teacher(options.teacher, choose_device("auto"))

    def noting(self: Estimator, source: str, text: str, rivals: Sequence[Candidate]) -> Check:
        stored = [[rival.text, rival.nll] for rival in rivals]
        rows.append(as_shown(style.file) | {"source": source, "output": text, "rivals": stored})
        return check(self, source, text, rivals)

    for name in options.styles:
        style = style_named(name)
        texts = [source for source, _ in style.cases("dev", options.inputs, options.skip)]
        with patch.object(Estimator, "check", noting), scoring(folder / "teacher.sqlite"):
            restyle.load(write_style(folder / name, style), teacher=options.teacher).transfer_many(texts)
        print(name, flush=True)
    return rows


def fitted(rows: Sequence[Row]) -> dict[str, weights.Regression]:
    """A reader names only the worst fault, so style is learnt from the rewrites that have no other."""
    faithful = [row for row in rows if row["verdict"] in ("ok", "style")]
    edited = [row for row in rows if row["output"] != row["source"]]
    return {
        "HAS_THE_STYLE": _regression(faithful, [row["ok"] for row in faithful], weights.HAS_THE_STYLE),
        "IS_FAITHFUL": _regression(
            edited, [r["verdict"] in ("ok", "style") for r in edited], weights.IS_FAITHFUL
        ),
    }


def _regression(rows: Sequence[Row], labels: Sequence[bool], like: weights.Regression) -> weights.Regression:
    table = np.array([[getattr(row["features"], name) for name in like.terms] for row in rows], dtype=float)
    means, deviations = table.mean(0), table.std(0) + 1e-6
    inputs, signs = (table - means) / deviations, 2 * np.array(labels) - 1

    def loss(values: np.ndarray) -> float:
        return (
            -log_expit(signs * (values[0] + inputs @ values[1:])).sum()
            + _PENALTY / 2 * (values[1:] ** 2).sum()
        )

    bias, *slopes = minimize(loss, np.zeros(len(like.terms) + 1)).x
    terms = zip(like.terms, (slopes / deviations).round(3).tolist(), means.round(3).tolist(), strict=True)
    return weights.Regression(round(float(bias), 2), {name: (slope, mean) for name, slope, mean in terms})


def fit(folder: Path) -> None:
    rows, passages = read_verdicts(folder / "sheets"), defaultdict(list)
    estimators = {path.parent.name: Estimator(read_style(path)) for path in folder.glob("*/style.yaml")}
    for row in rows:
        row["rivals"] = [Candidate(text, nll=nll) for text, nll in row["rivals"]]
        examples = estimators[row["target"]].examples
        row["features"] = examples.features(row["source"], row["output"], row["rivals"])
        passages[row["target"], row["source"]].append(row)
    table = []
    for name, estimator in estimators.items():
        own = [found for (style, _), found in passages.items() if style == name]
        with patch.dict(vars(weights), fitted([row for row in rows if row["target"] != name])):
            chosen = [_chosen(estimator, found) for found in own]
        shares = {
            "first": [found[0]["ok"] for found in own],
            "chosen": [row["ok"] for row in chosen],
            "best": [any(row["ok"] for row in found) for found in own],
        }
        table.append({"style": name} | {key: round(100 * fmean(oks), 1) for key, oks in shares.items()})
    for name, regression in fitted(rows).items():
        print(f"{name} = {regression}")
    print_csv(table)


def _chosen(estimator: Estimator, rows: Sequence[Row]) -> Row:
    checks = [estimator.check(row["source"], row["output"], row["rivals"]) for row in rows]
    copy = next((place for place, row in enumerate(rows) if row["output"] == row["source"]), None)
    return rows[estimator.choice_among(checks, copy)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=("sheets", "fit"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--inputs", type=int, default=40, help="of each style, and twice as many of house")
    parser.add_argument("--skip", type=int, default=36, help="so many, on which the prompts were chosen")
    parser.add_argument("--styles", nargs="+", choices=STYLES, default=STYLES)
    parser.add_argument("--teacher", default=TeacherConfig().model)
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    if options.step == "sheets":
        write_sheets(options.folder / "sheets", candidates(options.folder, options))
    else:
        fit(options.folder)


if __name__ == "__main__":
    main()
