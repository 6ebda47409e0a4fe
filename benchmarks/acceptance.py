"""Fit the shared weights of the judges' estimate, and set it against blind readings of the suite's dev texts.

Give it folders of read sheets, such as `suite.py` and `estimator.py` write. It prints the weights for
`restyle/metrics/weights.py`, and then each system's figures in each style, by weights fitted on the others.
Each style is calibrated as a workspace would be, but with no fine-tuned classifier.
"""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from reading import Row, area, print_csv, read_verdicts
from styles import STYLES, style_named

from restyle.metrics.acceptance import Acceptance, Weights
from restyle.metrics.bootstrap import interval, resampling_weights
from restyle.metrics.calibration import Evidence, Sentences, calibrated, damaged
from restyle.metrics.pretrained import PretrainedJudges
from restyle.metrics.recalibration import Item, Readers
from restyle.metrics.settings import JudgeModels
from restyle.metrics.verdicts import Verdict
from restyle.metrics.weights import WEIGHTS
from restyle.nn.logistic import fit_logistic
from restyle.styles.terms import Terms
from restyle.text.languages import ENGLISH, language_named

_LANGUAGES = {"easy": "pt", "formal": "de"}
_PAIRS = 500
_UNREAD = 76  # dev pairs from this one on are in no reading
_VERDICTS, _TRIALS, _RESAMPLES = 50, 5, 200
_PENALTY = 1.0
_DAMAGED_SHARE = 4  # one in so many is fitted on; more would make faults seem commoner than they are


class CachedScores:
    """The pretrained judges are nearly all of the cost, so their scores are kept in a file."""

    def __init__(self, path: Path, *, english: bool) -> None:
        self._path, self._judges = (
            path,
            PretrainedJudges(JudgeModels(), "meaning", torch.device("cpu"), english=english),
        )
        self._known = self._stored()

    def __call__(self, sources: Sequence[str], outputs: Sequence[str]) -> list[tuple[float, float | None]]:
        pairs = list(zip(sources, outputs, strict=True))
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in self._known]:
            self._known = self._stored() | dict(
                zip(new, self._judges.score(*zip(*new, strict=True)), strict=True)
            )
            self._path.write_text(json.dumps([[*pair, *scores] for pair, scores in self._known.items()]))
        return [self._known[pair] for pair in pairs]

    def _stored(self) -> dict[tuple[str, str], tuple[float, float | None]]:
        rows = json.loads(self._path.read_text()) if self._path.exists() else []
        return {(source, output): (meaning, fluency) for source, output, meaning, fluency in rows}


class Study(NamedTuple):
    judge: Acceptance
    without_pairs: Acceptance  # as if the sides of its pairs were only labelled sentences
    rows: list[Row]
    damaged: list[Row]


def study(name: str, rows: list[Row], cache: Path) -> Study:
    style, language = style_named(name), language_named(_LANGUAGES.get(name, "en"))
    pairs, score = style.train[:_PAIRS], CachedScores(cache, english=language is ENGLISH)
    held_out = [pair for pair in style.dev[_UNREAD:] if pair[1]]
    unlabelled = [source for source, rewrite in style.dev if not rewrite]
    sentences = Sentences([after for _, after in pairs], [before for before, _ in pairs])
    terms = Terms(style.file.get("terms", {}), style.file.get("keep", ()), language)
    paired, labelled = (
        Acceptance(calibrated(evidence, language, score, None), language, score, terms=terms)
        for evidence in (
            Evidence(pairs, held_out, unlabelled=unlabelled),
            Evidence(sentences=sentences, unlabelled=unlabelled),
        )
    )
    # The teacher seldom garbles a text, but other systems do.
    judged = held_out or pairs
    broken = [
        {"source": source, "output": text, "verdict": "broken", "ok": False}
        for (source, _), texts in zip(judged, damaged(judged, language), strict=True)
        for text in texts
    ]
    return Study(paired, labelled, rows, broken)


def fitted(studies: Sequence[Study]) -> Weights:
    """A reader names only the worst fault, so style is learnt from the rewrites that have no other."""
    examples = defaultdict(list)
    for judge, _, rows, broken in studies:
        rows = list({(row["source"], row["output"]): row for row in rows}.values())
        faithful = [row for row in rows if _is_faithful(row) and judge.is_allowed(row["output"])]
        edited = [
            row for row in [*rows, *broken[: len(broken) // _DAMAGED_SHARE]] if row["output"] != row["source"]
        ]
        examples["style"].append((judge.style_features(*_texts(faithful)), [row["ok"] for row in faithful]))
        examples[judge.faithful].append(
            (judge.faithful_features(*_texts(edited)), list(map(_is_faithful, edited)))
        )
    joined = {name: map(np.concatenate, zip(*parts, strict=True)) for name, parts in examples.items()}
    return WEIGHTS | {
        name: tuple(fit_logistic(inputs, labels, _PENALTY).round(2).tolist())
        for name, (inputs, labels) in joined.items()
    }


def figures(name: str, found: Study, weights: Weights) -> list[Row]:
    rows = [*found.rows, *(row | {"system": "damaged"} for row in found.damaged)]
    for key, judge in (("chance", found.judge), ("without_pairs", found.without_pairs)):
        chances = judge.chances(*_texts(rows), weights)
        rows = [row | {key: chance} for row, chance in zip(rows, chances, strict=True)]
    systems, table = defaultdict(list), []
    for row in rows:
        systems[row.get("system", "candidates")].append(row)
    read = list({_item(row): row for row in rows if row.get("system") != "damaged"}.values())
    for system, own in systems.items():
        reading, (estimate, low, high) = 100 * np.mean([row["ok"] for row in own]), _estimate(own, [])
        after = [_after_verdicts(own, read, random.Random(trial)) for trial in range(_TRIALS)]
        measured = {
            "reading": reading,
            "estimate": estimate,
            "low": low,
            "high": high,
            "after_verdicts": np.mean(after),
            "error_after_verdicts": np.mean(np.abs(np.array(after) - reading)),
            "without_pairs": 100 * np.mean([row["without_pairs"] for row in own]),
        }
        measured |= {"area": 100 * area(own, "chance")} if 0 < reading < 100 else {}
        table.append(
            {"style": name, "system": system, "read": len(own)}
            | {k: round(v, 1) for k, v in measured.items()}
        )
    return table


def _after_verdicts(own: Sequence[Row], read: Sequence[Row], draw: random.Random) -> float:
    """Each half of the sources is estimated with verdicts on the other half, of any system's rewrites."""
    sources = sorted({row["source"] for row in read})
    half, total = set(draw.sample(sources, len(sources) // 2)), 0.0
    for side in (True, False):
        if rows := [row for row in own if (row["source"] in half) == side]:
            others = [row for row in draw.sample(read, len(read)) if (row["source"] in half) != side]
            total += len(rows) * _estimate(rows, others[:_VERDICTS])[0]
    return total / len(own)


def _estimate(rows: Sequence[Row], read: Sequence[Row]) -> tuple[float, float, float]:
    verdicts = [Verdict(row["source"], row["output"], "", row["ok"], "reader", "dev") for row in read]
    readers = Readers(verdicts, {_item(row): row["chance"] for row in read}, resamples=_RESAMPLES)
    chances = readers.chances(list(map(_item, rows)), [row["chance"] for row in rows])
    draws = chances.draws(resampling_weights(len(rows), _RESAMPLES, 0))
    return draws[0], *interval(draws)


def _item(row: Row) -> Item:
    return Item(row["source"], "", row["output"])


def _is_faithful(row: Row) -> bool:
    return row["verdict"] in ("ok", "style")


def _texts(rows: Sequence[Row]) -> tuple[list[str], list[str]]:
    return [row["source"] for row in rows], [row["output"] for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--cache", type=Path, required=True, help="a JSON file for the judges' scores")
    options = parser.parse_args()
    torch.set_num_threads(1)
    rows = [row for folder in options.folders for row in read_verdicts(folder)]
    by_style = {name: [row for row in rows if row["target"] == name] for name in STYLES}
    studies = {name: study(name, own, options.cache) for name, own in by_style.items() if own}
    print(f"WEIGHTS = {fitted(list(studies.values()))}")
    table = []
    for name, found in studies.items():
        table += figures(name, found, fitted([other for other in studies.values() if other is not found]))
    print_csv(table)


if __name__ == "__main__":
    main()
