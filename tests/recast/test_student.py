"""Tiny causal networks, taught a few examples by heart, and the examples that pairs give."""

import math
from functools import cache

import pytest
import torch
from remembering import Remembering
from tiny_teachers import plainly, tiny_config, tiny_model

from restyle.artifacts.schemas.pairs import CORRECTION, TEACHER, Pair
from restyle.models.recast import fine_tune as training
from restyle.models.recast import likelihood as scoring
from restyle.models.recast.calibration import calibrated, copy_regression, held_out
from restyle.models.recast.completion import MOST_COPY_NLL
from restyle.models.recast.data import Example, weighted, with_unchanged
from restyle.models.recast.fine_tune import fine_tune
from restyle.models.recast.likelihood import Likelihood
from restyle.models.recast.lora import adapt, merge_into
from restyle.models.recast.model import Student
from restyle.nn.causal.attention import attention_option
from restyle.nn.causal.decoder import Decoder, Request
from restyle.nn.causal.shortlist import Shortlist
from restyle.nn.loop import Run
from restyle.nn.quantization import fastest_format
from restyle.quality.profile import Profile
from restyle.settings import Budget
from restyle.text.languages import ENGLISH

CPU, STOP, TOKENS = torch.device("cpu"), 2, list(range(2, 24))
ONE, OTHER = (30, 31, 32, 33, 34, 35, 36, 37), (40, 41)  # the first is longer than a sliding window
EXAMPLES = [
    Example(ONE, [4, 5, 6, 3], [4, 15, 6, STOP]),
    Example(OTHER, [4, 5, 6, 3], [17, STOP]),
    Example(ONE, [9, 10, 11, 12, 13, 14, 4, 5, 3], [9, 10, 18, 19, 13, STOP]),
]

families = pytest.mark.parametrize("family", ["granitemoehybrid", "gemma3_text"])


def pretrained(family, *, is_packed=False):
    config = tiny_config(family)
    return tiny_model(config, **attention_option(config) if is_packed else {})


def taught(family, run, steps=60, examples=EXAMPLES, finest=(), form=None):
    """A plain network of transformers, with what was learnt."""
    student, plain = Student.of(pretrained(family, is_packed=True), run.device), pretrained(family)
    adapters = adapt(student.network, 8, form or fastest_format(run.device))
    budget = Budget(steps=steps, epochs=99, batch=3, rate=0.03)
    likelihood = Likelihood(student, TOKENS, run.device)
    fine_tune(likelihood, adapters, examples, finest, budget, run)
    merge_into(plain, student.network)
    return plain


learnt = cache(lambda family: taught(family, Run()))


def decoder_of(plain, family, prompt, device=CPU):
    network = pretrained(family, is_packed=True)
    network.load_state_dict(plain.state_dict())
    shortlist = Shortlist(Student.of(network, device).output_layer, TOKENS, int8=False)
    return Decoder(network, prompt, [STOP], device, shortlist=shortlist)


def replies(plain, family, examples=EXAMPLES, device=CPU):
    """As recast decodes them."""
    return [
        decoder_of(plain, family, prompt, device)
        .complete([Request(start, 9, [*start[:-1], STOP])])[0][0]
        .tokens
        for prompt, start, _ in examples
    ]


@families
def test_what_the_adapters_learnt_is_in_the_plain_network(family):
    plain = learnt(family)
    plain.generation_config.suppress_tokens = [token for token in range(100) if token not in TOKENS]
    written = [plainly(plain, [*prompt, *start], 9, [STOP])[0] for prompt, start, _ in EXAMPLES]
    assert written == replies(plain, family) == [example.reply for example in EXAMPLES]


@families
def test_packed_examples_have_the_loss_that_plain_transformers_gives_each(family, monkeypatch):
    losses = []
    monkeypatch.setattr(training, "fit", lambda *given, **_: losses.append(given[3](0)["loss"]))
    monkeypatch.setattr(scoring, "fastest_format", lambda _: "float32")
    taught(family, Run(), form="float32")

    plain, nlls = pretrained(family), []
    for prompt, start, reply in EXAMPLES:
        logits = plain(torch.tensor([[*prompt, *start, *reply]])).logits[0, -len(reply) - 1 : -1, TOKENS]
        nlls += (-logits.log_softmax(1)[range(len(reply)), list(map(TOKENS.index, reply))]).tolist()
    assert losses == [pytest.approx(sum(nlls) / len(nlls), abs=1e-4)]


def test_it_takes_its_manner_from_the_finest_examples_though_they_are_outnumbered():
    usual, rare = EXAMPLES[0], EXAMPLES[0]._replace(reply=[4, 16, 6, STOP])
    for finest, expected in (([], usual), ([rare], rare)):
        plain = taught("llama", Run(), 30, [usual, usual, rare], finest)
        assert replies(plain, "llama", [usual]) == [expected.reply]


def test_calibration_learns_how_sure_the_student_is_and_what_it_repeats():
    copy = Example(ONE, [7, 8, 3], [7, 8, STOP])
    edited = EXAMPLES[0]._replace(reply=[4, 5, 6, STOP])
    profile = Profile.of([], ENGLISH)

    def calibrated_after(steps, count=4):
        decoder = decoder_of(taught("llama", Run(), steps, [copy, EXAMPLES[0]]), "llama", ONE)
        return calibrated(profile, decoder, [copy] * count, [edited] * count)

    sure, unsure = calibrated_after(60), calibrated_after(1)
    assert sure.usual_nll < unsure.usual_nll / 2
    bias, slope = sure.copy_regression
    assert bias > 0 > bias + slope * math.log1p(MOST_COPY_NLL)
    assert calibrated_after(1, count=3) == profile


def test_a_forced_copy_is_cut_off_once_it_is_hopeless_and_no_other_reply_is():
    (prompt, start, reply), copy = EXAMPLES[2], [*EXAMPLES[2].start[:-1], STOP]
    decoder = decoder_of(learnt("gemma3_text"), "gemma3_text", prompt)
    (_, whole), (own, cut) = (
        decoder.complete([Request(start, 12, copy, most_copy_nll=most)], [0, math.inf])[0]
        for most in (math.inf, 0.0)
    )
    assert (whole.tokens, own.tokens) == (copy, reply)
    assert not cut.ended and cut.tokens == copy[: len(cut.tokens)] != copy


def test_calibration_puts_even_odds_between_the_outputs_and_the_sources_on_any_scale():
    for scale in (1, 20):
        bias, slope = copy_regression(
            [scale * n for n in (0.1, 0.3, 0.5, 1)], [scale * n for n in (3, 5, 8, 9, 20)]
        )
        assert bias + slope * math.log1p(scale) > 0 > bias + slope * math.log1p(3 * scale)


def test_no_correction_is_held_out_and_none_of_a_users_few_pairs():
    made = [Pair(f"Text {number}.", "New.", "old", "new", TEACHER) for number in range(240)]
    held = held_out(made)
    assert 10 <= len(held) <= 30 and held_out(made[:30]) == []
    given = held[0]._replace(origin="user")
    assert held_out([*made, given]) == held[1:]
    many = [pair._replace(origin="user") for pair in made]
    assert [p.source for p in held_out([*many, given._replace(reason=CORRECTION)])] == [
        p.source for p in held[1:]
    ]


def test_a_batch_that_is_read_in_several_passes_teaches_the_same(monkeypatch):
    def change():
        after, before = taught("llama", Run(), 1, form="float32"), pretrained("llama")
        both = zip(after.parameters(), before.parameters(), strict=True)
        return torch.cat([(new - old).flatten() for new, old in both])

    whole = change()
    monkeypatch.setattr(scoring, "_TOKENS_IN_A_PASS", 1)
    assert torch.cosine_similarity(change(), whole, 0) > 0.98


def test_a_resumed_run_equals_an_unbroken_one():
    class Killed(Remembering):
        def save(self, phase, state):
            first = not self.saved
            super().save(phase, state)
            if first:
                raise KeyboardInterrupt

    run = Killed()
    options = {"finest": EXAMPLES[:1]}
    with pytest.raises(KeyboardInterrupt):
        taught("llama", run, 4, **options)
    resumed, unbroken = (taught("llama", each, 4, **options).state_dict() for each in (run, Remembering()))
    assert all(torch.equal(resumed[name], unbroken[name]) for name in unbroken)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
@families
def test_it_learns_and_rewrites_on_a_gpu(family):
    run = Run(device="cuda")
    assert replies(taught(family, run), family, device=run.device) == [e.reply for e in EXAMPLES]


GIVEN = Pair("It was cold.", "It was hot.", "negative", "positive")
MADE = Pair("It was dry.", "It was moist.", "negative", "positive", TEACHER)


@pytest.mark.parametrize(("made", "uses"), [(0, 1), (3, 1), (4, 2), (100, 3)])
def test_the_users_pairs_are_repeated_where_others_outnumber_them(made, uses):
    pairs = weighted([GIVEN] * 2 + [MADE] * made)
    assert (pairs.count(GIVEN), pairs.count(MADE)) == (2 * uses, made)


@pytest.mark.parametrize(("share", "added"), [(0.0, 0), (0.2, 2), (5.0, 10)])
def test_some_rewrites_are_their_own_sources_too(share, added):
    unchanged = GIVEN._replace(source=GIVEN.output)
    assert with_unchanged([GIVEN] * 10, share, 0) == [GIVEN] * 10 + [unchanged] * added
