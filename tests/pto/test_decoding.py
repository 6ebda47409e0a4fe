"""Algorithm 2 and Eq. 12."""

import random
from dataclasses import replace
from math import exp, log

import pytest
import torch
from pytest import approx

from restyle.models.pto.criterion import (
    CandidateOperation,
    content_cost,
    fluency_gains,
    fluency_per_word,
    rival_probability,
    shortlist,
)
from restyle.models.pto.operations import WRITERS, Operation, Operator
from restyle.nn.vocabulary import UNK, is_writable
from restyle.text.words import MAX_WORDS, Request, apply_edits

IF, IB, REP, DC, DF, DB, SKIP = Operator
NEGATIVE, POSITIVE, MIDDLING = range(3)
TWO_CLAUSES = "the staff was rude and the soup was cold ."


def request(text, target=POSITIVE, keep=()):
    words = tuple(text.split())
    return Request(words, tuple(word in keep for word in words), NEGATIVE, target)


def rewritten(model, asked, strength=0.5):
    (draft,) = model.rewrite([asked], strength)
    return " ".join(apply_edits(asked.words, draft.edits))


@pytest.fixture(scope="module")
def jumbles(corpus):
    """Words in any order, some unknown and some locked, up to the longest sentence."""
    rng, pool = random.Random(0), [*corpus.vocabulary.words[4:], "zanzibar", "<unk>"]
    sentences = [
        tuple(rng.choices(pool, k=length)) for length in [1, 1, 1, 2, 2, 5, 5, 5, 6, 9, 9, MAX_WORDS]
    ]
    return [Request(s, tuple(rng.random() < 0.2 for _ in s), *rng.sample(range(3), 2)) for s in sentences]


def test_eq_12(decoding):
    paper = decoding(eta=3, policy=0, content=0, word_bonus=0)
    deletion = CandidateOperation(Operation([4, 5], DC, 0, 1), log_style=log(0.5), content=2, fluency=log(4))
    insertion = CandidateOperation(
        Operation([4, 5], IF, 0, 1), 6, log_policy=-1, log_style=log(0.9), fluency=log(0.5)
    )
    assert exp(deletion.criterion(paper)) == approx(4 * 0.125)
    assert exp(insertion.criterion(paper)) == approx(0.5 * 0.729)
    ours = decoding(eta=3, policy=0.5, content=0.25, word_bonus=2)
    assert deletion.criterion(ours) - deletion.criterion(paper) == approx(-0.25 * 2 - 2)
    assert insertion.criterion(ours) - insertion.criterion(paper) == approx(-0.5 + 2)


@pytest.mark.parametrize("direction", ["forward_lm", "backward_lm"])
def test_with_full_reach_fluency_is_the_whole_sentences_gain(corpus, pretrained, direction):
    model, ids = getattr(pretrained, direction), corpus.train.ids[0]
    operations = [Operation(ids, operator, i, i % 3) for operator in Operator for i in range(len(ids))]
    candidates = [
        CandidateOperation(o, 9 if o.operator in WRITERS else None) for o in operations if o.possible
    ]
    styles = [candidate.operation.style for candidate in candidates]
    expected = model.score([c.ids for c in candidates], styles) - model.score([ids] * len(styles), styles)
    assert fluency_gains(model, candidates, MAX_WORDS) == approx(expected.tolist(), abs=1e-4)


def test_fluency_per_word_is_a_mean_over_the_words_and_the_end(corpus, pretrained):
    ids, model = corpus.train.ids[0], pretrained.forward_lm
    candidates = [
        CandidateOperation(Operation(ids, DC, 1, 2)),
        CandidateOperation(Operation(ids, IF, 1, 2), 9),
    ]
    expected = [model(torch.tensor([c.ids]), torch.tensor([2])).mean().item() for c in candidates]
    assert fluency_per_word(model, candidates) == approx(expected, abs=1e-4)


def test_a_reach_of_one_scores_the_new_word_and_the_next(corpus, pretrained):
    replacement = CandidateOperation(Operation(corpus.train.ids[0], REP, 1, 0), 9)
    scores = pretrained.forward_lm(torch.tensor([replacement.ids, corpus.train.ids[0]]), torch.tensor([0, 0]))
    expected = (scores[0] - scores[1])[1:3].sum().item()
    assert fluency_gains(pretrained.forward_lm, [replacement], 1) == approx([expected], abs=1e-4)


def test_the_shortlist_has_the_best_with_dc_and_skip_unless_they_are_hopeless(decoding):
    styles = {SKIP: -2, DC: -3, DF: -1, DB: 0}
    skip, dc, poor, good = every = [
        CandidateOperation(Operation([4, 5, 6], op, 1, 1), log_style=p) for op, p in styles.items()
    ]
    assert shortlist(every, decoding(shortlist=1, eta=1)) == [good, skip, dc]
    assert shortlist(every, decoding(shortlist=2, eta=4)) == [good, poor]
    assert shortlist(every, decoding(shortlist=4, eta=4)) == every


@pytest.mark.parametrize(
    ("surprisal", "rival", "replaced", "deleted"),
    [(5, 1.0, 0, 0), (5, 0.2, 5, 5), (9, 1.0, 0, 9), (9, 0.75, 4.5, 13.5)],
)
def test_only_common_styled_words_are_free_to_delete(surprisal, rival, replaced, deleted):
    assert [content_cost(surprisal, rival, deleted=gone) for gone in (False, True)] == [replaced, deleted]


def test_the_stop_rule_compares_probabilities_not_logits():
    two, three = torch.tensor([[0.55, 0.45]]).log(), torch.tensor([[0.1, 0.3, 0.6]]).log()
    assert rival_probability(two, torch.tensor([1])).item() == approx(0.55)
    assert rival_probability(three, torch.tensor([1])).item() == approx(0.6 / 0.9)


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        (POSITIVE, "the staff was friendly and the soup was hot ."),
        (MIDDLING, "the staff was civil and the soup was tepid ."),
    ],
)
def test_each_clause_gets_its_own_topics_word(rewriter, target, expected):
    assert rewritten(rewriter(operators=[REP, SKIP]), request(TWO_CLAUSES, target)) == expected


def test_steps_and_evidence_are_kept(rewriter):
    (draft,) = rewriter().rewrite([request("the soup was cold .")], 0.5)
    assert draft.steps[0] == 'Rep at "cold" -cold +hot: the soup was hot .'
    assert draft.edits[0].evidence[0].startswith('Rep at "cold" -cold +hot (attention ')


@pytest.mark.parametrize(
    ("changes", "steps"),
    [
        ({"p_stop": 1, "p_target": 0}, 0),
        ({"p_stop": 1, "p_target": 1, "steps": 2}, 2),
        ({"p_stop": 0, "p_target": 0, "steps": 3}, 3),
        ({"p_stop": 0, "window": 10}, 1),
    ],
)
def test_what_ends_a_rewrite(rewriter, changes, steps):
    assert len(rewriter(**changes).rewrite([request(TWO_CLAUSES)], 0.5)[0].steps) == steps


def test_only_the_stop_classifier_reads_the_masked_copy(rewriter):
    model = rewriter(p_stop=0, p_target=0, steps=2, window=1, operators=["Rep"])
    pointer, stop = [], []
    model._agents.pointer.register_forward_pre_hook(lambda _, read: pointer.extend(read[0].tolist()))
    model._pretrained.stop.register_forward_pre_hook(lambda _, read: stop.extend(read[0].tolist()))
    model.rewrite([request(TWO_CLAUSES)], 0.5)
    assert pointer
    assert not any(UNK in ids for ids in pointer)
    assert [ids.count(UNK) for ids in stop if len(ids) == len(TWO_CLAUSES.split())] == [0, 3]


def test_a_locked_word_stays_while_the_rest_turns(rewriter):
    words = rewritten(rewriter(), request(TWO_CLAUSES, keep={"rude"})).split()
    assert "rude" in words
    assert "cold" not in words


@pytest.mark.parametrize("operators", [list(Operator), [REP], [IF, IB], [DC, DF, DB]])
def test_locked_and_unknown_words_stay_and_only_writable_ones_are_added(rewriter, corpus, jumbles, operators):
    drafts = rewriter(operators=operators, words=99, p_stop=0, content=0).rewrite(jumbles, 0.5)
    assert drafts[-1].edits  # the longest sentence is not dropped
    for asked, draft in zip(jumbles, drafts, strict=True):
        assert apply_edits(asked.words, draft.edits)
        for edit in draft.edits:
            assert all(map(is_writable, edit.new))
            assert not any(asked.locked[edit.start : edit.end])
            assert all(word in corpus.vocabulary for word in asked.words[edit.start : edit.end])


def test_batched_equals_single(rewriter, jumbles):
    model = rewriter()
    assert model.rewrite(jumbles, 0.5) == [model.rewrite([asked], 0.5)[0] for asked in jumbles]
    assert model.rewrite([], 0.5) == []
    assert model.style_logits([]).shape == (0, 3)


def test_strength_moves_every_setting_one_way(decoding):
    assert decoding().at(0.5) == decoding()
    ladder = [decoding().at(strength / 10) for strength in range(11)]
    for name, falling in {"p_stop": True, "p_target": False, "steps": False, "eta": False}.items():
        values = [getattr(settings, name) for settings in ladder]
        assert values == sorted(values, reverse=falling)
        assert values[0] != values[-1]


def test_more_strength_changes_more(rewriter, jumbles):
    model, asked = rewriter(), [replace(jumble, locked=(False,) * len(jumble.words)) for jumble in jumbles]
    changed = [
        sum(
            edit.end - edit.start + len(edit.new)
            for draft in model.rewrite(asked, strength)
            for edit in draft.edits
        )
        for strength in (0, 0.5, 1)
    ]
    assert changed[0] < changed[1] < changed[2]
