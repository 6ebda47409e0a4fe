"""From per-sentence scores to corpus measures. Each measure is a function of sums over the sentences."""

import math
from collections import Counter
from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from restyle.artifacts.schemas.scores import PASS
from restyle.metrics import bleu, chrf
from restyle.metrics.custom import PREFIX

BLEUS = ("self_bleu", "ref_bleu", "multi_bleu")
_PASSES = {"joint": "joint", "style": "styled", "fluent": "fluent", "kept": "kept"}

_COPYING = 0.95  # of the outputs equal their source
_REPEATING = 0.5  # of the distinct sources get one and the same output


def paper_statistics(scores: pa.Table) -> dict[str, np.ndarray]:
    """The part of `statistics` that gives the papers' measures. A table of PAPER_SCORES is enough."""
    columns = {
        name: scores[name].to_numpy().astype(float) for name in ("log10_probability", "words", "unknown")
    }
    columns["sentences"] = np.ones(len(scores))
    columns["passes:accuracy"] = scores["accurate"].to_numpy().astype(float)
    return columns | {name: bleu_statistics(scores[name]) for name in BLEUS}


def statistics(scores: pa.Table) -> dict[str, np.ndarray]:
    """What adds up over sentences, as arrays with a row for each."""
    columns = paper_statistics(scores)
    columns["chrf"] = _counts(scores["chrf"], chrf.WIDTH)
    passes = {measure: scores[column].to_numpy() for measure, column in _PASSES.items()}
    # An earlier release judged only the outputs.
    passes["checked_accuracy"] = pc.coalesce(scores["checked_accurate"], scores["accurate"]).to_numpy()
    # Null in the scores of an earlier release, and where a language has no judge. Its measure is then NaN.
    for measure in ("usable", "meaning", "fluency"):
        values = scores[measure].cast(pa.float64()).to_numpy()
        passes[measure] = np.where(np.isnan(values), np.nan, values >= PASS)
    passes["acceptable"] = scores["acceptable"].to_numpy()  # the judges' chances, with no verdicts
    for opinions in zip(*scores["opinions"].to_pylist(), strict=True):
        judge, styled = opinions[0]["judge"], np.array([opinion["styled"] for opinion in opinions])
        passes[f"accuracy_{judge}"] = np.array([opinion["accurate"] for opinion in opinions])
        passes[f"joint_{judge}"] = styled & passes["fluent"] & passes["kept"]
    for name in (name for name in scores.column_names if name.startswith(PREFIX)):
        values = scores[name].to_numpy()
        columns[name] = np.stack([np.nan_to_num(values), ~np.isnan(values)], 1)  # a sum, and its count
    return columns | {f"passes:{measure}": passed.astype(float) for measure, passed in passes.items()}


def bleu_statistics(column: pa.ChunkedArray) -> np.ndarray:
    return _counts(column, bleu.WIDTH)


def _counts(column: pa.ChunkedArray, width: int) -> np.ndarray:
    return np.array([row or [0] * width for row in column.to_pylist()], float).reshape(-1, width)


def measures(columns: Mapping[str, np.ndarray], weights: np.ndarray) -> dict[str, np.ndarray]:
    """Each measure [R] of R corpora, in which sentence n comes `weights[r, n]` times. NaN where undefined."""
    sums = {name: weights @ column for name, column in columns.items()}
    with np.errstate(all="ignore"):
        found = {
            name.removeprefix("passes:"): 100 * passed / sums["sentences"]
            for name, passed in sums.items()
            if name.startswith("passes:")
        }
        found |= {name: bleu.corpus_bleu(sums[name]) for name in BLEUS}
        found |= {name: pair[:, 0] / pair[:, 1] for name, pair in sums.items() if name.startswith(PREFIX)}
        if "chrf" in sums:
            found["chrf"] = chrf.corpus_chrf(sums["chrf"])
        found["ppl"] = 10 ** (-sums["log10_probability"] / (sums["words"] + sums["sentences"]))
        found["ppl_paper"] = 10 ** (-sums["log10_probability"] / sums["words"])  # TSST does not count `</s>`
        found["unknown"] = 100 * sums["unknown"] / sums["words"]
        found["gm"] = geometric_mean(
            *(found[name] for name in ("accuracy", "self_bleu", "ref_bleu", "ppl_paper"))
        )
    return {name: np.where(np.isfinite(values), values, np.nan) for name, values in found.items()}


def geometric_mean(
    accuracy: np.ndarray, self_bleu: np.ndarray, ref_bleu: np.ndarray, ppl_paper: np.ndarray
) -> np.ndarray:
    """TSST's GM (section 4.3)."""
    return (accuracy * self_bleu * ref_bleu / np.log(ppl_paper)) ** 0.25


def summarise(scores: pa.Table) -> dict[str, float | None]:
    """Every measure of a table of scores. Rates are percentages; those that need references may be None."""
    found = measures(statistics(scores), np.ones((1, len(scores))))
    return {name: None if math.isnan(value) else float(value) for name, (value,) in found.items()}


def flags(scores: pa.Table) -> list[str]:
    """Ways of failing that some measures reward."""
    found = []
    if np.mean(scores["copied"].to_numpy()) >= _COPYING:
        found.append("only copies its input")
    rewrites = set(zip(*(scores[name].to_pylist() for name in ("source", "target", "output")), strict=True))
    commonest: dict[str, int] = {}
    for (target, _), count in Counter((target, output) for _, target, output in rewrites).most_common():
        commonest.setdefault(target, count)
    if sum(count for count in commonest.values() if count > 1) > _REPEATING * len(rewrites):
        found.append("always says the same")
    return found
