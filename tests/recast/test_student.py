"""Tiny networks of both families, taught a few examples by heart."""

from functools import cache

import pytest
import torch
from remembering import Remembering
from restyle.models.recast.lattice import Beam
from restyle.models.recast.search import SearchProblem, search
from transformers import BartConfig, BartForConditionalGeneration, T5Config, T5ForConditionalGeneration

from restyle.models.recast import fine_tune as training
from restyle.models.recast.data import Example
from restyle.models.recast.fine_tune import fine_tune
from restyle.models.recast.lora import adapt, merge_into
from restyle.models.recast.model import Ends, Student
from restyle.nn.loop import Run
from restyle.nn.quantization import fastest_format
from restyle.settings import Budget

CPU = torch.device("cpu")
ENDS, TOKENS, BEAM = Ends([0], 2), list(range(2, 24)), Beam(3, 12.0)
EXAMPLES = [
    Example([4, 5, 6, 2], [4, 15, 6]),
    Example([7, 8, 2], [17]),
    Example([9, 10, 11, 12, 13, 14, 4, 5, 2], [9, 10, 18, 19, 13]),
]
PROBLEMS = [SearchProblem(example.source, {}) for example in EXAMPLES]

families = pytest.mark.parametrize("family", ["bart", "t5"])


def pretrained(family):
    torch.manual_seed(0)
    shared = {"vocab_size": 30, "d_model": 32, "decoder_start_token_id": 0, "eos_token_id": 2}
    if family == "t5":
        return T5ForConditionalGeneration(T5Config(d_kv=16, d_ff=64, num_layers=1, num_heads=2, **shared))
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 64}
    both = {f"{side}_{name}": size for name, size in sizes.items() for side in ("encoder", "decoder")}
    return BartForConditionalGeneration(BartConfig(init_std=0.2, forced_eos_token_id=None, **both, **shared))


def taught(family, run, steps=90, examples=EXAMPLES, finest=()):
    """A plain network of transformers, with what was learnt."""
    student, plain = Student(pretrained(family), ENDS, run.device), pretrained(family)
    adapters = adapt(student.model, 8, fastest_format(run.device))
    budget = Budget(steps=steps, epochs=99, batch=3, rate=0.03)
    fine_tune(student, adapters, examples, finest, TOKENS, budget, run, "pairs")
    merge_into(plain, student.model)
    return plain.eval()


@cache
def weights(family):
    return taught(family, Run()).state_dict()


def network(family):
    plain = pretrained(family).eval()
    plain.load_state_dict(weights(family))
    return plain


def best(found):
    return [list(beam[0].tokens) for beam in found]


@families
def test_what_the_adapters_learnt_is_in_the_plain_network(family):
    for source, target in EXAMPLES:
        written = network(family).generate(
            torch.tensor([source]), max_new_tokens=9, suppress_tokens=[0, 1, *range(24, 30)]
        )
        assert written.tolist() == [[0, *target, 2]]


@families
def test_each_hypothesis_has_the_probability_that_the_plain_network_gives_it(family):
    found = search(Student(network(family), ENDS, CPU), TOKENS, PROBLEMS, BEAM)
    assert best(found) == [example.target for example in EXAMPLES]
    assert sum(map(len, found)) > len(found)
    for (source, _), hypotheses in zip(EXAMPLES, found, strict=True):
        for score, tokens in hypotheses:
            logits = network(family)(
                torch.tensor([source]), decoder_input_ids=torch.tensor([[0, *tokens]])
            ).logits
            chances = logits[0, :, TOKENS].log_softmax(1)[
                range(len(tokens) + 1), [t - 2 for t in (*tokens, 2)]
            ]
            assert score == pytest.approx(chances.sum().item(), abs=1e-3)


@families
@pytest.mark.parametrize("form", ["float32", "int8"])
def test_a_rewrite_does_not_depend_on_its_batch(family, form):
    student = Student(network(family), ENDS, CPU)
    student.for_rewriting(form)
    problems = [
        *PROBLEMS,
        SearchProblem([7, 8, 6, 2], {}),
        SearchProblem([4, 5, 2], {}),
    ]  # as long as the first two
    together = search(student, TOKENS, problems, BEAM)
    assert best(together[:3]) == [example.target for example in EXAMPLES]
    for problem, found in zip(problems, together, strict=True):
        (alone,) = search(student, TOKENS, [problem], BEAM)
        assert [tokens for _, tokens in alone] == [tokens for _, tokens in found]
        assert [score for score, _ in alone] == pytest.approx([score for score, _ in found], abs=0.05)


def test_a_token_off_the_shortlist_is_written_only_for_a_source_that_has_it():
    source, others = EXAMPLES[1].source, [token for token in TOKENS if token != 17]
    problems = [
        SearchProblem(source, {17: 0.0}),
        SearchProblem(source, {}),
        SearchProblem(source, {17: 50.0}),
    ]
    found = search(Student(network("bart"), ENDS, CPU), others, problems, BEAM)
    assert [any(17 in tokens for _, tokens in hypotheses) for hypotheses in found] == [True, False, False]


def test_it_takes_its_manner_from_the_finest_examples_though_they_are_outnumbered():
    usual, rare = EXAMPLES[0], Example(EXAMPLES[0].source, [4, 16, 6])
    for finest, expected in (([], usual), ([rare], rare)):
        plain = taught("bart", Run(), 30, [usual, usual, rare], finest)
        assert best(search(Student(plain, ENDS, CPU), TOKENS, PROBLEMS[:1], BEAM)) == [expected.target]


def test_a_batch_that_is_read_in_several_passes_teaches_the_same(monkeypatch):
    def change():
        after, before = taught("bart", Run(), 1).parameters(), pretrained("bart").parameters()
        return torch.cat([(new - old).flatten() for new, old in zip(after, before, strict=True)])

    whole = change()
    monkeypatch.setattr(training, "_TOKENS_IN_A_PASS", 1)
    assert torch.cosine_similarity(change(), whole, 0) > 0.98


def test_a_resumed_run_equals_an_unbroken_one():
    class Killed(Remembering):
        def save(self, phase, state):
            first = not self.saved
            super().save(phase, state)
            if first:
                raise KeyboardInterrupt

    run = Killed()
    with pytest.raises(KeyboardInterrupt):
        taught("bart", run, 4, finest=EXAMPLES[:1])
    resumed, unbroken = (
        taught("bart", each, 4, finest=EXAMPLES[:1]).state_dict() for each in (run, Remembering())
    )
    assert all(torch.equal(resumed[name], unbroken[name]) for name in unbroken)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
def test_it_learns_and_rewrites_on_a_gpu():
    run = Run(device="cuda")
    found = search(Student(taught("bart", run), ENDS, run.device), TOKENS, PROBLEMS, BEAM)
    assert best(found) == [example.target for example in EXAMPLES]
