"""Decide which pairs are good enough to learn from, and record why."""

from collections import Counter

import torch

from restyle.artifacts import layout
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.corpus import SENTENCES, read_language, read_styles
from restyle.artifacts.schemas.pairs import USER, Pair, read_pairs, read_users_pairs, write_pairs
from restyle.config.params import Params
from restyle.distillation.free_pairs import reconciled
from restyle.distillation.pair_filter import PairFilter
from restyle.results import edited
from restyle.rewriting.folder import read_guide
from restyle.styles.terms import Terms
from restyle.tasks.costs import record_cost
from restyle.text.counting import language_in


def run(params: Params) -> None:
    torch.set_num_threads(params.threads)
    language = language_in(read_table(layout.TRAIN, SENTENCES), read_language())
    systems = [layout.SYSTEMS_OFFERS / f"{name}.parquet" for name in params.pairs.systems]
    offers = read_users_pairs()
    corrections = set(offers).difference(read_pairs(layout.GIVEN_PAIRS))
    offers += [pair for path in (layout.TEACHERS_OFFERS, *systems) for pair in read_pairs(path)]
    if guide := read_guide(layout.DATA):
        terms = Terms(guide.terms, guide.keep, language)
        offers = [_obeying(pair, terms) if pair.target == guide.name else pair for pair in offers]
    pairs = PairFilter(layout.CHECKER, layout.HELD_OUT, read_styles(), language).filtered(offers)
    write_pairs(layout.PAIRS, pairs := reconciled(pairs, corrections))

    for origin, target in dict.fromkeys((pair.origin, pair.target) for pair in pairs):
        group = [pair for pair in pairs if (pair.origin, pair.target) == (origin, target)]
        dropped = Counter(pair.reason for pair in group if not pair.kept)
        reasons = "".join(f"; {count:,} {reason}" for reason, count in dropped.most_common())
        kept = len(group) - dropped.total()
        print(f"pairs: {origin}, to {target}: {kept:,} of {len(group):,} kept{reasons}")
    record_cost("pairs", origins=sorted({pair.origin for pair in pairs if pair.kept}))


def _obeying(pair: Pair, terms: Terms) -> Pair:
    """Another system's rewrites were made without the terms."""
    if pair.origin == USER or not pair.kept:
        return pair
    pair = pair._replace(output=edited(pair.output, terms.replacements(pair.output)))
    return pair.dropped("with a forbidden term") if terms.found(pair.output) else pair
