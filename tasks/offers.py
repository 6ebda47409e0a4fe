"""Have another system rewrite training sentences, as a cheap source of pairs."""

import torch

from restyle.api import load_in_workspace
from restyle.artifacts import layout
from restyle.artifacts.schemas.corpus import Case
from restyle.artifacts.schemas.pairs import Pair, read_pairs, write_pairs
from restyle.config.params import Params
from restyle.distillation.sources import sources_of
from restyle.metrics.cases import rewrite_cases
from restyle.tasks.costs import record_cost
from restyle.tasks.inputs import read_corpus

_LEAST_QUALITY = 0.8


def run(params: Params, system: str) -> None:
    torch.set_num_threads(params.threads)
    corpus = read_corpus()
    sources = sources_of(corpus, params.pairs.sentences, read_pairs(layout.GIVEN_PAIRS))
    cases = [Case(source, *direction) for direction, texts in sources.items() for source in texts]
    model, offers = load_in_workspace(layout.MODELS / system, params.device), []
    for case, rewrite in zip(cases, rewrite_cases(model, cases, f"offers-{system}"), strict=True):
        pair = Pair(case.source, rewrite.text, case.style, case.target, system)
        is_sure = rewrite.status == "changed" and (rewrite.quality or 0) >= _LEAST_QUALITY
        offers.append(pair if is_sure else pair.dropped("its maker doubts it"))
    write_pairs(layout.SYSTEMS_OFFERS / f"{system}.parquet", offers)
    record_cost(f"offers-{system}")
