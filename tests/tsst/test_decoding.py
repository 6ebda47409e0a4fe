import random
from itertools import pairwise

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from restyle.models.tsst.alignment import align, repeats_itself
from restyle.models.tsst.evidence import explain, mark
from restyle.models.tsst.model import EXTRA_WORDS
from restyle.nn.vocabulary import Vocabulary, is_writable
from restyle.text.words import MAX_WORDS, Request, WordEdit, apply_edits

LETTERS = Vocabulary([*"abcde", "_num_"])


def request(text, source=0, target=1, keep=()):
    words = tuple(text.split())
    return Request(words, tuple(word in keep for word in words), source, target)


def rewritten(rewriter, wish, strength=0.5):
    return " ".join(apply_edits(wish.words, rewriter.rewrite([wish], strength)[0].edits))


@pytest.fixture(scope="module")
def jumbles(corpus):
    """Requests that are nothing like the training sentences."""
    draw, words = random.Random(0), [*corpus.vocabulary.words[4:], "zog", "<s>"]
    sentences = [tuple(draw.choices(words, k=size)) for size in (*[1, 3, 6, 9] * 5, MAX_WORDS)]
    return [Request(s, tuple(draw.random() < 0.2 for _ in s), *draw.sample(range(3), 2)) for s in sentences]


@pytest.mark.parametrize(
    ("text", "source", "target", "expected"),
    [
        ("the staff was rude .", 0, 1, "the staff was friendly ."),
        ("the soup was hot for _num_ .", 1, 2, "the soup was tepid for _num_ ."),
        ("the bread was plain at zanzibar .", 2, 0, "the bread was stale at zanzibar ."),
        ("the soup was cold and the bread was stale .", 0, 1, "the soup was hot and the bread was fresh ."),
    ],
)
def test_it_gives_each_topic_its_own_word_in_any_of_three_styles(rewriter, text, source, target, expected):
    assert rewritten(rewriter, request(text, source, target)) == expected


def test_a_locked_word_stays_while_another_turns(rewriter):
    wish = request("the soup was cold and the bread was stale .", keep=["cold"])
    assert rewritten(rewriter, wish, strength=1) == "the soup was cold and the bread was fresh ."


def test_the_evidence_is_retrieved_sentences_with_the_borrowed_word_marked(rewriter, corpus):
    (draft,) = rewriter.rewrite([request("the staff was rude .")], 0.5)
    (edit,) = draft.edits
    assert len(draft.steps) == 12 and edit.evidence
    for text in edit.evidence:
        assert "[friendly]" in text and f"retrieved: {text}" in draft.steps
        assert text.replace("[friendly]", "friendly") in corpus.train.texts


@pytest.mark.parametrize("copy_gate", [True, False])
def test_even_an_untrained_model_keeps_every_promise(brief, train, load, corpus, jumbles, copy_gate):
    rewriter = load(train(brief(network={"copy_gate": copy_gate})))
    drafts = rewriter.rewrite(jumbles, 1)
    assert any(draft.edits for draft in drafts)
    for wish, draft in zip(jumbles, drafts, strict=True):
        output = apply_edits(wish.words, draft.edits)
        touched = [place for edit in draft.edits for place in range(edit.start, edit.end)]
        assert not any(wish.locked[place] or wish.words[place] not in corpus.vocabulary for place in touched)
        assert all(is_writable(word) for edit in draft.edits for word in edit.new)
        assert 0 < len(output) <= len(wish.words) + EXTRA_WORDS
        assert not repeats_itself(wish.words, output)


def test_a_batch_equals_its_sentences_alone(rewriter, jumbles):
    assert rewriter.rewrite(jumbles, 0.5) == [rewriter.rewrite([wish], 0.5)[0] for wish in jumbles]
    assert rewriter.rewrite([], 0.5) == []


def test_more_strength_never_gives_less_style(rewriter, jumbles):
    targets = torch.tensor([[wish.target] for wish in jumbles])

    def style(strength):
        drafts = rewriter.rewrite(jumbles, strength)
        outputs = [apply_edits(wish.words, d.edits) for wish, d in zip(jumbles, drafts, strict=True)]
        return rewriter.style_logits(outputs).softmax(1).gather(1, targets)

    styles = [style(strength) for strength in (0, 0.25, 0.5, 0.75, 1)]
    assert all((more >= less - 1e-5).all() for less, more in pairwise(styles))
    assert styles[-1].mean() > styles[0].mean()


def test_greedy_decoding_has_no_choice_for_strength_to_sway(load, folder, jumbles):
    greedy = load(folder, greedy=True)
    assert rewritten(greedy, request("the soup was cold at zog .")) == "the soup was hot at zog ."
    drafts = greedy.rewrite(jumbles, 0.0)
    assert drafts == greedy.rewrite(jumbles, 1.0)
    for wish, draft in zip(jumbles, drafts, strict=True):
        assert not any(any(wish.locked[edit.start : edit.end]) for edit in draft.edits)


def test_greedy_decoding_writes_the_likeliest_word_that_it_may(load, folder, corpus):
    greedy = load(folder, greedy=True)
    greedy.writable[corpus.vocabulary.encode(["hot"])] = False
    words = rewritten(greedy, request("the soup was cold .")).split()
    assert "hot" not in words and len(words) >= 5


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
def test_a_gpu_rewrites_alike(load, folder):
    assert rewritten(load(folder, "cuda"), request("the soup was cold .")) == "the soup was hot ."


@given(st.text("abcde", min_size=1, max_size=9), st.text("abcde", max_size=9))
def test_aligned_edits_make_the_output(source, output):
    edits = align(LETTERS.encode(source), LETTERS.encode(output), [False] * len(source), LETTERS)
    assert apply_edits(tuple(source), edits) == tuple(output)


@pytest.mark.parametrize(
    ("output", "fixed", "edits"),
    [
        ("a e", "c", [WordEdit(1, 2, ("e",)), WordEdit(3, 4, ())]),
        ("a e c d", "b", []),
        ("a b _num_ c d", "", []),
        ("a b e <unk> d", "", [WordEdit(2, 3, ("e",))]),
    ],
)
def test_edits_go_round_fixed_words_and_invent_no_facts(output, fixed, edits):
    source = "abcd"
    found = align(
        LETTERS.encode(source), LETTERS.encode(output.split()), [w in fixed for w in source], LETTERS
    )
    assert list(found) == edits


@pytest.mark.parametrize(
    ("source", "output", "repeats"),
    [("ab", "abb", True), ("abc", "abab", True), ("aab", "aac", False), ("abcab", "abdab", False)],
)
def test_only_a_new_repetition_counts(source, output, repeats):
    assert repeats_itself(tuple(source), tuple(output)) == repeats


@pytest.mark.parametrize(
    ("text", "words", "marked"),
    [
        ("Hot shots, HOT soup.", ["hot", "."], "[Hot] shots, [HOT] soup."),
        ("It wasn’t a wasp", ["was", "n't"], "It [was][n’t] a wasp"),
        ("it 's Joe's", ["'s"], "it ['s] Joe['s]"),
    ],
)
def test_marking(text, words, marked):
    assert mark(text, words) == marked


def test_an_edit_that_borrowed_nothing_shows_all_that_was_retrieved():
    draft = explain([WordEdit(0, 1, ()), WordEdit(2, 3, ("hot",))], ["hot soup", "good tea", "hot soup"])
    assert [edit.evidence for edit in draft.edits] == [("hot soup", "good tea"), ("[hot] soup",)]
    assert draft.steps == ("retrieved: [hot] soup", "retrieved: good tea")
