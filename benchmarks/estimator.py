"""Fit the weights of the quality estimator, on the suite's dev texts.

`sheets FOLDER` has the teacher write every candidate, or with `--students` those that `suite.py` trained,
and pools them for a blind reading. `fit FOLDER` then prints the weights for `restyle/quality/weights.py`, and
how each style fares by weights that were fitted on the others.
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import numpy as np
import torch
from reading import Row, area, print_csv, read_verdicts, write_sheets
from scipy.optimize import minimize
from scipy.special import log_expit
from styles import STUDENT, STYLES, as_shown, style_named, write_style

import restyle
from restyle.distillation.local import shared_teacher
from restyle.distillation.scoring import scoring
from restyle.distillation.settings import TeacherConfig
from restyle.method import Candidate
from restyle.quality import weights
from restyle.quality.estimator import Estimator, Ranking, Rivals
from restyle.quality.features import Attempt
from restyle.quality.profile import Profile
from restyle.quality.rivals import features_of
from restyle.quality.settings import Checking
from restyle.runtime.devices import choose_device
from restyle.text.languages import language_named
from restyle.text.wording import Wording

_PENALTY = 5.0  # L2, on standardised features
# The features of style, and of faithfulness. A student has one candidate, and only a student is calibrated.
_OF_TEACHERS = (
    ("is_copy", "is_idle", "copy_nll", "rivals_edit", "timidity", "left", "length"),
    ("nll", "faithful", "agreement", "dropped", "lost"),
)
_OF_STUDENTS = (("is_copy", "copy_odds", "rivals_edit"), ("excess_nll",))
_STORED = ("text", "nll", "is_teachers", "copy_nll", "faithful")


def candidates(folder: Path, options: argparse.Namespace) -> list[Row]:
    """A row for each text that the estimator is asked about. A passage with no valid candidate has none.

    Most of the suite's sources need a change, so some of people's rewrites are given too, as good text.
    """
    torch.set_num_threads(options.threads)
    rows: list[Row] = []
    rank = Estimator.rank
    _loaded_once = None if options.students else shared_teacher(options.teacher, choose_device("auto"))

    def noting(self: Estimator, passages: Sequence[Rivals]) -> list[Ranking]:
        assert isinstance(self.known, Profile), "a checker's weights are fitted by checker.py"
        rankings = rank(self, passages)
        for rivals, ranking in zip(passages, rankings, strict=True):
            stored = [{name: getattr(a.candidate, name) for name in _STORED} for a in rivals.attempts]
            known = {"rivals": stored, "profile": self.known.model_dump(), "language": self.language.code}
            shown = as_shown(style.file) | {"source": rivals.source.text, "is_given": is_given}
            rows.extend(shown | known | {"output": text} for text in ranking.checks)
        return rankings

    for name in options.styles:
        style = style_named(name)
        if options.students:
            model = restyle.load(options.students / name / STUDENT)
        else:
            model = restyle.load(write_style(folder / name, style), teacher=options.teacher)
        sources = [source for source, _ in style.cases("dev", options.inputs, options.skip)]
        good = [new for _, new in style.cases("dev", options.good, options.skip + options.inputs) if new]
        with patch.object(Estimator, "rank", noting), scoring(folder / "teacher.sqlite"):
            for is_given, texts in enumerate([good, sources]):  # noqa: B007
                model.transfer_many(texts, name)
        print(name, flush=True)
    return rows


def fitted(rows: Sequence[Row]) -> weights.Weights:
    """A reader names only the worst fault, so style is learnt from the rewrites that have no other."""
    of_style, of_faithfulness = _OF_TEACHERS if rows[0]["rivals"][0].is_teachers else _OF_STUDENTS
    faithful = [row for row in rows if row["verdict"] in ("ok", "style")]
    edited = [row for row in rows if row["output"] != row["source"]]
    return weights.Weights(
        _regression(faithful, [row["ok"] for row in faithful], of_style),
        _regression(edited, [row["verdict"] in ("ok", "style") for row in edited], of_faithfulness),
    )


def _regression(rows: Sequence[Row], labels: Sequence[bool], names: Sequence[str]) -> weights.Regression:
    names = [name for name in names if any(getattr(row["features"], name) is not None for row in rows)]
    table = np.array([[getattr(row["features"], name) for name in names] for row in rows], dtype=float)
    means, deviations = np.nanmean(table, 0), np.nanstd(table, 0) + 1e-6
    inputs, signs = np.nan_to_num((table - means) / deviations), 2 * np.array(labels) - 1

    def loss(values: np.ndarray) -> float:
        return (
            -log_expit(signs * (values[0] + inputs @ values[1:])).sum()
            + _PENALTY / 2 * (values[1:] ** 2).sum()
        )

    bias, *slopes = minimize(loss, np.zeros(len(names) + 1)).x
    terms = zip(names, (slopes / deviations).round(3).tolist(), means.round(3).tolist(), strict=True)
    return weights.Regression(round(float(bias), 2), {name: (slope, mean) for name, slope, mean in terms})


def fit(rows: Sequence[Row]) -> None:
    passages, table = defaultdict(list), []
    for row in rows:
        row["rivals"] = [Candidate(**fields) for fields in row["rivals"]]
        row["estimator"] = Estimator(Profile(**row["profile"]), language_named(row["language"]))
        row["features"] = features_of(row["source"], row["output"], row["rivals"], row["estimator"].known)
        passages[row["target"], row["source"]].append(row)
    for name in dict.fromkeys(row["target"] for row in rows):
        others = fitted([row for row in rows if row["target"] != name])
        with patch.multiple(weights, OF_TEACHERS=others, OF_STUDENTS=others):
            own = [(found, _chosen(found)) for (style, _), found in passages.items() if style == name]
        table.append({"style": name} | _figures(own))
    print(fitted(rows))
    means = {key: fmean(row[key] for row in table if key in row) for key in table[0] if key != "style"}
    print_csv([*table, {"style": "mean"} | {key: round(mean, 1) for key, mean in means.items()}])


def _figures(passages: Sequence[tuple[Sequence[Row], Row]]) -> Row:
    """From each passage's rows, and the one that was chosen."""
    given = [(found, chosen) for found, chosen in passages if chosen["is_given"]]
    chosen, least = [row for _, row in given], Checking().min_quality
    good = [row for found, row in passages if any(r["ok"] and r["output"] == r["source"] for r in found)]
    shares = {
        "first": [found[0]["ok"] for found, _ in given],
        "chosen": [row["ok"] for row in chosen],
        "best": [any(row["ok"] for row in found) for found, _ in given],
        "vouched_acceptable": [row["ok"] for row in chosen if row["quality"] >= least],
        "acceptable_vouched": [row["quality"] >= least for row in chosen if row["ok"]],
        "good_left_alone": [row["output"] == row["source"] for row in good],
        "area": [area(chosen, "quality")] if len({row["ok"] for row in chosen}) > 1 else [],
    }
    return {key: round(100 * fmean(values), 1) for key, values in shares.items() if values}


def _chosen(rows: Sequence[Row]) -> Row:
    source = Wording(rows[0]["source"], ())
    attempts = [Attempt(source, Wording(rival.text, ()), (), 0.0, rival) for rival in rows[0]["rivals"]]
    checks, best, _ = rows[0]["estimator"].rank([Rivals(source, attempts)])[0]
    return next((row for row in rows if row["output"] == best), rows[0]) | {"quality": checks[best].quality}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=("sheets", "fit"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--inputs", type=int, default=36, help="of each style, and twice as many of house")
    parser.add_argument("--good", type=int, default=10, help="of people's rewrites, as inputs")
    parser.add_argument("--students", type=Path, help="the folder of `suite.py run`")
    parser.add_argument("--skip", type=int, default=36, help="so many, on which the prompts were chosen")
    parser.add_argument("--styles", nargs="+", choices=STYLES, default=STYLES)
    parser.add_argument("--teacher", default=TeacherConfig().model)
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    if options.step == "sheets":
        write_sheets(options.folder / "sheets", candidates(options.folder, options))
    else:
        fit(read_verdicts(options.folder / "sheets"))


if __name__ == "__main__":
    main()
