"""How each measure of meaning and fluency agrees with people's ratings. It prints Spearman's rho as CSV.

docs/results.md says where the ratings come from. Each file is split by a hash of the source: the weights
were fitted on one half, and the figures are from the other.
"""

import argparse
import csv
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from sacrebleu import sentence_bleu
from scipy.stats import spearmanr

from restyle.metrics import joint
from restyle.metrics.pretrained import PretrainedJudges
from restyle.metrics.settings import JudgeModels, Keeps
from restyle.metrics.surprisal import Surprisals
from restyle.text.fingerprints import fingerprint
from restyle.text.tokens import treebank

ENGLISH: dict[str, Keeps] = {
    "dale_detox": "meaning",
    "sgdd_formality": "meaning",
    "simplicity_da": "meaning",
    "mir_yelp": "topic",
    "pang_yelp": "topic",
}
RUSSIAN = "russe_detox_ru"
CPU = torch.device("cpu")

Rows = list[dict[str, str]]


def rated(path: Path, most: int, *, fitting: bool) -> Rows:
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    half = [row for row in rows if fingerprint(row["source"]) % 2 != fitting]
    return sorted(half, key=lambda row: fingerprint(row["source"]))[:most]


def measures(name: str, rows: Rows) -> dict[tuple[str, str], Sequence[float]]:
    """By the rated aspect and the measure's name."""
    sources, outputs = ([row[key] for row in rows] for key in ("source", "output"))
    judges = PretrainedJudges(JudgeModels(), ENGLISH.get(name, "meaning"), CPU, english=name in ENGLISH)
    pairs = [[tuple(treebank(text).split()) for text in pair] for pair in zip(sources, outputs, strict=True)]
    # With no corpus, a word's style log-odds are those between these sources and these outputs.
    counts = {
        side: Counter(word for pair in pairs for word in pair[place]) for place, side in enumerate("ab")
    }
    style_words = joint.StyleWords(counts)
    bleus = [sentence_bleu(" ".join(b), [" ".join(a)], tokenize="none").score for a, b in pairs]
    found: dict[tuple[str, str], Sequence[float]] = {
        ("meaning", "meaning"): judges.meaning.meaning(sources, outputs),
        ("meaning", "self-BLEU"): bleus,
        ("meaning", "Kept"): [joint.is_kept(a, b, [], style_words.neutral(a, "a", "b")) for a, b in pairs],
    }
    if "fluency" in rows[0] and name in ENGLISH:
        model = Surprisals("distilbert/distilgpt2", CPU)
        readings = zip(model.of(sources), model.of(outputs), strict=True)
        found["fluency", "fluency"] = judges.fluency(sources, outputs)
        found["fluency", "self-BLEU"] = bleus
        found["fluency", "Fluent"] = [joint.is_fluent(a.total, b.total) for a, b in readings]
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ratings", type=Path, help="the folder of the ratings' files")
    parser.add_argument("--rows", type=int, default=500, help="at most, of each file")
    parser.add_argument("--fitting", action="store_true", help="use the half that the weights were fitted on")
    parser.add_argument("--only", choices=[*ENGLISH, RUSSIAN], help="measure one file")
    options = parser.parse_args()
    table: dict[str, dict[str, float]] = {"rows": {}}
    for name in [options.only] if options.only else (*ENGLISH, RUSSIAN):
        rows = rated(options.ratings / f"{name}.tsv", options.rows, fitting=options.fitting)
        table["rows"][name] = len(rows)
        for (aspect, measure), values in measures(name, rows).items():
            ratings = [float(row[aspect] or "nan") for row in rows]
            rho = spearmanr(values, ratings, nan_policy="omit").statistic
            table.setdefault(f"{aspect}: {measure}", {})[name] = round(rho, 4)
    writer = csv.DictWriter(sys.stdout, ["system", *ENGLISH, "mean", RUSSIAN], lineterminator="\n")
    writer.writeheader()
    for measure, figures in table.items():
        english = [figures[name] for name in ENGLISH if name in figures and measure != "rows"]
        writer.writerow({"system": measure, **figures, "mean": round(np.mean(english), 4) if english else ""})


if __name__ == "__main__":
    main()
