"""Proposing edits from swaps, and searching among them for training pairs."""

from collections import Counter
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from operating import ROOT

from restyle.config.params import load_params
from restyle.models.graft.beam import propose
from restyle.models.graft.edits import Swap, clash, edited
from restyle.models.graft.model import Editor
from restyle.models.graft.proposals import Proposer
from restyle.models.graft.scoring import Scorer
from restyle.models.graft.search import search

SWAPS = [
    ("rude", "friendly"),
    ("rude", "hot"),
    ("cold", "hot"),
    ("cold", "friendly"),
    ("staff", "soup"),
    ("", "hot"),
]
TWO_FAULTS = "the staff was rude the soup was cold ."


@pytest.fixture
def proposer(corpus, lexicon):
    swaps = [Swap(0, 1, lexicon.encode(old.split()), lexicon.encode([new]), 0.5, 2) for old, new in SWAPS]
    rows = list(zip(corpus.train.ids, corpus.train.styles, strict=True))
    return Proposer(swaps, lexicon, [[ids for ids, label in rows if label == style] for style in (0, 1)])


@pytest.fixture
def written(lexicon):
    return lambda problem, edits: " ".join(lexicon.vocabulary.decode(edited(problem.sentence, edits)))


@pytest.fixture
def searched(lexicon, proposer, concordances, parse, written):
    """`searched(texts)` gives each one's rewrite, or None. The classifier adds up the words' weights."""
    scorer = Scorer(
        lexicon, lambda rows: torch.stack([lexicon.weights[list(r)].sum(0) for r in rows]), [], concordances
    )
    score = load_params(ROOT / "params.yaml").training_of("graft").score

    def searched(texts, proposals=12, mutations=6, editor=None, seed=0):
        sizes = SimpleNamespace(proposals=proposals, mutations=mutations, shortlists=())
        problems, config = [parse(text)[0] for text in texts], SimpleNamespace(search=sizes, score=score)
        found = search(problems, proposer, editor, scorer, config, np.random.default_rng(seed))
        return [written(*pair) if pair[1] else None for pair in zip(problems, found, strict=True)]

    return searched


def test_samples_and_mutations_are_swaps_in_order_that_do_not_clash(proposer, parse, lexicon):
    (problem, _), random = parse("staff rude cold rude ."), np.random.default_rng(0)
    options, decode = proposer.options(problem), lambda ids: " ".join(lexicon.vocabulary.decode(ids))
    samples = [options.sample(random) for _ in range(200)]
    for edits in (*samples, *(options.mutate(sample, random) for sample in samples)):
        assert edits and list(edits) == sorted(edits)
        assert not any(clash(*pair) for pair in combinations(edits, 2))
        assert {(decode(problem.sentence[a:b]), decode(new)) for a, b, new in edits} <= set(SWAPS)


def test_most_samples_turn_every_styled_word_and_few_the_topic(proposer, parse, written):
    (problem, _), random = parse(TWO_FAULTS), np.random.default_rng(0)
    texts = [written(problem, proposer.options(problem).sample(random)) for _ in range(300)]
    assert sum("rude" not in text and "cold" not in text for text in texts) > 150
    assert sum("staff" not in text for text in texts) < 30


def test_a_word_that_fits_its_neighbours_is_proposed_more_often(proposer, parse, written):
    (problem, _), random = parse("soup cold"), np.random.default_rng(0)
    proposer._bigrams[1] = type(proposer._bigrams[1])(
        [parse("soup hot")[0].sentence] * 20 + [parse("staff friendly")[0].sentence] * 20, 99
    )
    counts = Counter(written(problem, proposer.options(problem).sample(random)) for _ in range(300))
    assert counts["soup hot"] > 3 * counts["soup friendly"] > 0


def test_there_are_no_options_in_a_direction_without_swaps(proposer, parse):
    assert proposer.options(parse(TWO_FAULTS)[0]._replace(source=1, target=0)) is None


def test_the_search_turns_the_whole_sentence_and_keeps_its_topic(searched):
    (text,) = searched([TWO_FAULTS])
    assert text.replace("friendly", "hot") == "the staff was hot the soup was hot ."


def test_mutations_finish_what_a_single_proposal_left(searched):
    def finished(mutations):
        texts = [searched([TWO_FAULTS], 1, mutations, seed=seed)[0] or "rude" for seed in range(40)]
        return sum("rude" not in text and "cold" not in text for text in texts)

    assert finished(8) > finished(0) + 3


def test_a_rewrite_that_misses_the_style_is_no_example_nor_is_the_worst_fifth(searched):
    assert searched(["we wo n't surly surly surly ."]) == [None]
    assert searched(["the staff was rude ."] * 10).count(None) == 2


def test_an_editor_proposes_in_place_of_the_swaps(searched, lexicon, corpus, parse, written):
    torch.manual_seed(0)
    editor = Editor(lexicon, len(corpus.vocabulary), [lexicon.encode(["friendly", "today"])], 8, 8).eval()
    problem, _ = parse("rude")
    offers = [written(problem, candidate.edits) for candidate in propose(editor, [problem], 12, 12)[0]]
    (text,) = searched(["rude"], mutations=0, editor=editor)
    assert text in offers and "today" in text  # which no swap has
