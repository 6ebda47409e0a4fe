"""Set the checker's few weights, in `restyle/quality/weights.py`, from blind readings of dev rewrites.

In a workspace, `sheets FOLDER SYSTEM` writes sheets of all the system's candidates, as `reading.py` does.
The system `teacher` stands for that stage's answers.
Once they are read, `fit FOLDER...` prints the weights, and how well they do on sources that they did not see.
"""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch
from reading import Row, area, read_verdicts, write_sheets
from scipy.optimize import minimize

import restyle
from restyle.artifacts import layout
from restyle.artifacts.schemas.corpus import read_cases, read_styles, read_targets
from restyle.artifacts.schemas.pairs import TEACHER, read_pairs
from restyle.distillation.pair_filter import PairFilter
from restyle.quality.checker import Checker
from restyle.quality.encoder import SentenceEncoder
from restyle.quality.features import Attempt, EditFeatures, SentenceFeatures
from restyle.text.fingerprints import fingerprint
from restyle.text.languages import ENGLISH

FOLDS = 10
PENALTY = 3.0
# More of any other feature is worse.
GOOD = ("method_odds", "removed", "gain", "likelihood", "attested", "odds")


def candidates_of(system: str, inputs: int, skipped: int) -> list[Row]:
    """Each candidate that the checker is shown, with its features and its place in the method's order."""
    model = restyle.load(layout.MODELS / system)
    rows: list[Row] = []
    name = "edit_features" if model.method in ("graft", "pto", "tsst") else "sentence_features"
    features_of = getattr(Checker, name)

    def recorded(checker: Checker, attempts: Sequence[Attempt]) -> list[EditFeatures | SentenceFeatures]:
        found = features_of(checker, attempts)
        for (source, output, *_), features in zip(attempts, found, strict=True):
            rank = rows[-1]["rank"] + 1 if rows and rows[-1]["source"] == source.text else 0
            shown = {"source": source.text, "output": output.text, "target": target}
            rows.append(shown | {"rank": rank} | features._asdict())
        return found

    with patch.object(Checker, name, recorded):
        for target in model.styles:
            sources = sorted({case.source for case in read_cases(layout.DEV_CASES) if case.target == target})
            shuffled = random.Random(0).sample(sources, len(sources))
            model.transfer_many(shuffled[skipped : skipped + inputs], target)
    return rows


def teachers_answers(inputs: int) -> list[Row]:
    """The same of the teacher's answers for training sentences, which cost nothing more."""
    styles, encoder = read_styles(), SentenceEncoder(layout.CHECKER, torch.device("cpu"))
    pair_filter, rows = PairFilter(layout.CHECKER, layout.HELD_OUT, styles, ENGLISH), []
    for target in read_targets():
        pairs = [pair for pair in read_pairs(layout.TEACHERS_OFFERS) if pair.kept and pair.target == target]
        attempts = map(pair_filter.attempt, random.Random(0).sample(pairs, inputs))
        changed = [attempt for attempt in attempts if attempt.edits]
        for attempt, features in zip(
            changed,
            Checker(encoder, ENGLISH, styles.index(target), None).sentence_features(changed),
            strict=True,
        ):
            shown = {"source": attempt.source.text, "output": attempt.output.text, "target": target}
            rows.append(shown | {"rank": 0} | features._asdict())
    return rows


def fitted(
    names: Sequence[str], features: np.ndarray, ok: np.ndarray
) -> tuple[float, np.ndarray, np.ndarray]:
    """A logistic regression's bias and weights, about each feature's mean."""
    typical, spread = features.mean(0), features.std(0) + 1e-9
    scaled = (features - typical) / spread

    def loss(weights: np.ndarray) -> float:
        odds = weights[0] + scaled @ weights[1:]
        return (np.logaddexp(0, odds) - ok * odds).sum() + PENALTY * (weights[1:] ** 2).sum()

    # A weight of the wrong sign may suit these readings, but would not carry over to another corpus.
    bounds = [(0, None) if name in GOOD else (None, 0) for name in names]
    weights = minimize(loss, np.zeros(1 + len(typical)), bounds=[(None, None), *bounds]).x
    return weights[0], weights[1:] / spread, typical


def print_fit(readings: dict[Path, list[Row]]) -> None:
    rows = [row for reading in readings.values() for row in reading]
    names = SentenceFeatures._fields if "nll" in rows[0] else EditFeatures._fields
    features = np.array([[row[name] for name in names] for row in rows])
    ok, folds = (
        np.array([row["ok"] for row in rows]),
        np.array([fingerprint(row["source"]) % FOLDS for row in rows]),
    )
    for fold in range(FOLDS):
        bias, weights, typical = fitted(names, features[folds != fold], ok[folds != fold])
        for place in np.flatnonzero(folds == fold):
            rows[place]["quality"] = 1 / (1 + np.exp(-bias - (features[place] - typical) @ weights))
    for folder, reading in readings.items():
        first = [row for row in reading if row["rank"] == 0]
        print(f"{folder}: area {area(first, 'quality'):.3f} on {len(first)} first candidates")
        for least in (0, 0.4, 0.5, 0.6, 0.7, 0.8):
            passed = [row["ok"] for row in first if row["quality"] >= least]
            print(f"  from {least}: {len(passed) / len(first):.0%} answered, {np.mean(passed):.0%} ok")
    bias, *columns = fitted(names, features, ok)
    terms = zip(names, *(values.round(3).tolist() for values in columns), strict=True)
    print(
        f"Regression({bias:.2f}, { {name: (weight, typical) for name, weight, typical in terms if weight} })"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    steps = parser.add_subparsers(dest="step", required=True)
    sheets = steps.add_parser("sheets")
    sheets.add_argument("folder", type=Path)
    sheets.add_argument("system")
    sheets.add_argument("--inputs", type=int, default=200, help="of each direction")
    sheets.add_argument("--skip", type=int, default=0, help="inputs that an earlier reading had")
    steps.add_parser("fit").add_argument("folders", type=Path, nargs="+")
    options = parser.parse_args()
    if options.step == "sheets":
        is_teacher = options.system == TEACHER
        write_sheets(
            options.folder,
            teachers_answers(options.inputs)
            if is_teacher
            else candidates_of(options.system, options.inputs, options.skip),
        )
    else:
        print_fit({folder: read_verdicts(folder) for folder in options.folders})


if __name__ == "__main__":
    main()
