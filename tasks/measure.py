"""The papers' measures and topic fit of one run, or with no name of people's rewrites: quick judges only."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np
import pyarrow.compute as pc
import torch

from restyle.artifacts import layout
from restyle.artifacts.disk import write_json
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.corpus import SENTENCES, Case
from restyle.artifacts.schemas.outputs import OUTPUTS, attempts_of
from restyle.config.params import Params
from restyle.metrics.judges import Judges
from restyle.metrics.sample import sampled_cases
from restyle.metrics.summary import measures, paper_statistics
from restyle.metrics.topic_fit import TopicFit
from restyle.runtime.devices import choose_device, repeatable

_MEASURES = ("accuracy", "self_bleu", "ref_bleu", "ppl_paper", "gm")


def run(params: Params, name: str | None = None) -> None:
    torch.set_num_threads(params.threads)
    device = repeatable(choose_device(params.device))
    judges = Judges.load(layout.JUDGES, params.evaluation, params.keeps, device)
    cases = [*sampled_cases(params.test_rows_of(name) if name else None).values()]
    if name is None:
        texts = [case.references[0] for case in cases if case.references]
        cases = [case._replace(references=[]) for case in cases if case.references]
    else:
        texts = attempts_of(read_table(layout.OUTPUTS / f"{name}.parquet", OUTPUTS))
    write_json(layout.MEASURES / f"{name or 'human'}.json", _measures(judges, cases, texts) if cases else {})


def _measures(judges: Judges, cases: Sequence[Case], texts: Sequence[str]) -> dict[str, float]:
    """Those that are defined."""
    every = measures(paper_statistics(judges.paper_scores(cases, texts)), np.ones((1, len(cases))))
    found = {key: float(every[key][0]) for key in _MEASURES if np.isfinite(every[key][0])}
    if fits := _topic_fits(judges, cases, texts):
        found["topic_fit"] = 100 * fmean(fits)
    return {key: round(value, 4) for key, value in found.items()}


def _topic_fits(judges: Judges, cases: Sequence[Case], texts: Sequence[str]) -> list[float]:
    real, words = read_table(layout.JUDGE_TRAIN, SENTENCES), judges.language.words
    by_style = {
        style: TopicFit(real.filter(pc.field("style") == style)["words"].to_pylist())
        for style in judges.styles
    }
    fits = []
    for case, text in zip(cases, texts, strict=True):
        source = words(case.source)
        topic = judges.style_words.neutral(source, case.style, case.target)
        fits.append(by_style[case.target].of(source, words(text), topic))
    return [fit for fit in fits if fit is not None]
