"""The papers' own measures for each PTO and TSST system of a workspace, over its seeds, as a CSV file.

It needs only `dvc repro train judges`: it runs neither the checker nor the report's slow judges.
`differs` lists the measures in which a system is beyond the spread from the first of its method.
"""

import csv
import sys
from collections.abc import Sequence
from importlib import import_module
from statistics import fmean

import numpy as np
import torch
from topic_fit import TopicFit

from restyle.artifacts import layout
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.corpus import SENTENCES, Case, read_cases, read_styles
from restyle.config.params import Params, load_params
from restyle.errors import one_line_errors
from restyle.metrics import bleu
from restyle.metrics.judges import Judges
from restyle.metrics.spread import Spread, is_beyond, spread_of
from restyle.metrics.summary import bleu_statistics, geometric_mean
from restyle.text.tokens import treebank, words
from restyle.text.words import DEFAULT_STRENGTH, Request, Words, apply_edits

MEASURES = ("accuracy", "self_bleu", "ref_bleu", "ppl_paper", "gm", "topic_fit")


class Scorer:
    def __init__(self, params: Params, cases: Sequence[Case]) -> None:
        self._judges = Judges.load(layout.JUDGES, params.evaluation, params.keeps, torch.device("cpu"))
        real = read_table(layout.JUDGE_TRAIN, SENTENCES)
        rows = list(zip(real["words"].to_pylist(), real["style"].to_pylist(), strict=True))
        self._cases = cases
        self._fits = {
            style: TopicFit([sentence for sentence, label in rows if label == style])
            for style in read_styles()
        }

    def __call__(self, outputs: Sequence[Words]) -> dict[str, float]:
        judges, cases, texts = self._judges, self._cases, [" ".join(output) for output in outputs]
        scores = judges.score_sweep(cases, texts, [DEFAULT_STRENGTH] * len(cases))
        found = {"accuracy": 100 * scores["accurate"].to_numpy().mean()}
        found |= {name: bleu.corpus_bleu(bleu_statistics(scores[name]).sum(0)) for name in MEASURES[1:3]}
        likelihoods = [
            judges.ngrams[case.target].score(treebank(text)) for case, text in zip(cases, texts, strict=True)
        ]
        log10_probability, length, _ = np.sum(likelihoods, 0)
        found["ppl_paper"] = 10 ** (-log10_probability / length)
        found["gm"] = geometric_mean(**found)
        fits = [fit for fit in map(self._fit, cases, outputs) if fit is not None]
        found |= {"topic_fit": 100 * fmean(fits)} if fits else {}
        return {name: float(value) for name, value in found.items() if np.isfinite(value)}

    def _fit(self, case: Case, output: Words) -> float | None:
        source = words(case.source)
        return self._fits[case.target].of(
            source, output, self._judges.style_words.neutral(source, case.style, case.target)
        )


def rewrites(params: Params, run: str, cases: Sequence[Case]) -> list[Words]:
    decode, styles = import_module(f"restyle.models.{params.method_of(run)}.decode"), read_styles()
    editor = decode.load_editor(
        layout.WEIGHTS / params.system_of(run), params.decoding_of(run), torch.device("cpu")
    )
    requests = [
        Request(source, (False,) * len(source), styles.index(case.style), styles.index(case.target))
        for case in cases
        for source in [words(case.source)]
    ]
    drafts = editor.rewrite(requests, DEFAULT_STRENGTH)
    return [apply_edits(request.words, draft.edits) for request, draft in zip(requests, drafts, strict=True)]


def row_of(name: str, spreads: dict[str, Spread], first: dict[str, Spread]) -> dict[str, object]:
    differs = " ".join(key for key in spreads if key in first and is_beyond(spreads[key], first[key]))
    row = {"system": name, "learnt_from": "labels", "seeds": spreads["accuracy"].count, "differs": differs}
    for key, spread in spreads.items():
        row |= {key: f"{spread.mean:.2f}", f"{key}_spread": f"{spread.deviation:.2f}" * (spread.count > 1)}
    return row


def main() -> None:
    torch.set_num_threads(1)
    params, cases = load_params(), read_cases()
    score = Scorer(params, cases)
    firsts: dict[str, dict[str, Spread]] = {}
    columns = [key + end for key in MEASURES for end in ("", "_spread")]
    writer = csv.DictWriter(
        sys.stdout, ["system", "learnt_from", "seeds", *columns, "differs"], lineterminator="\n"
    )
    writer.writeheader()
    for name in sys.argv[1:] or (*params.systems, *params.variants):
        if (method := params.method_of(name)) in ("pto", "tsst"):
            runs = [score(rewrites(params, run, cases)) for run in params.runs_of(name)]
            shared = [key for key in MEASURES if all(key in run for run in runs)]
            spreads = {key: spread_of([run[key] for run in runs]) for key in shared}
            writer.writerow(row_of(name, spreads, firsts.setdefault(method, spreads)))
    if all(case.references for case in cases):
        people = score([words(case.references[0]) for case in cases])
        writer.writerow(
            {"system": "human"}
            | {key: f"{people[key]:.2f}" for key in ("accuracy", "self_bleu", "ppl_paper", "topic_fit")}
        )


if __name__ == "__main__":
    with one_line_errors():
        main()
