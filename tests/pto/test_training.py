import json
from collections import Counter
from dataclasses import replace

import pytest
import torch
from pydantic import ValidationError

from restyle.errors import RestyleError
from restyle.models.pto import train as pto
from restyle.models.pto.config import Config
from restyle.models.pto.decode import load_editor
from restyle.models.pto.operations import DELETERS, Operation, Operator
from restyle.models.pto.step import Step
from restyle.models.pto.train import new_agents, train_agents
from restyle.nn.loop import Run
from restyle.nn.pretraining import Pretrained
from restyle.text.words import Request

IF, IB, REP, DC, DF, DB, SKIP = Operator
CPU = torch.device("cpu")
BRIEF = {"hidden": 8, "warm_start": {"steps": 2, "batch": 12}, "policy": {"steps": 3, "batch": 12}}
WORDS = ("the", "staff", "was", "rude", ".")
REQUEST = Request(WORDS, (False,) * len(WORDS), 0, 1)


class Interrupted(Run):
    """Keeps checkpoints in `store`, and dies after writing so many."""

    def __init__(self, store, saves=-1):
        super().__init__()
        self.store, self.saves = store, saves

    def restore(self, phase):
        return self.store.get(phase)

    def checkpoint_due(self):
        return True

    def save(self, phase, state):
        self.store[phase] = {name: tensor.clone() for name, tensor in state.items()}
        self.saves -= 1
        if self.saves == 0:
            raise InterruptedError


def step_of(settings, corpus, pretrained):
    torch.manual_seed(0)
    return Step(settings, new_agents(settings, corpus, pretrained), pretrained)


def batch_of(corpus, length):
    return corpus.train.tensors([n for n, ids in enumerate(corpus.train.ids) if len(ids) == length], CPU)


def same(one, other):
    return all(map(torch.equal, one.state_dict().values(), other.state_dict().values()))


def test_a_resumed_run_equals_an_unbroken_one(config, corpus, pretrained):
    store = {}
    for saves in (1, 2):  # in the warm start, then in the policy phase
        with pytest.raises(InterruptedError):
            train_agents(config(**BRIEF), corpus, pretrained, Interrupted(store, saves))
    resumed = train_agents(config(**BRIEF), corpus, pretrained, Interrupted(store))
    assert same(resumed, train_agents(config(**BRIEF), corpus, pretrained, Run()))
    assert not same(resumed, train_agents(config(**BRIEF), corpus, pretrained, Run(seed=1)))


def test_the_trained_weights_are_the_saved_ones(config, decoding, corpus, pretrained, tmp_path):
    pto.train(config(**BRIEF), corpus, pretrained, tmp_path, Run(), tmp_path)
    trained = train_agents(config(**BRIEF), corpus, pretrained, Run())
    assert same(load_editor(tmp_path, decoding(), CPU)._agents, trained)
    assert not same(trained.pointer, pretrained.classifier)


def test_a_newer_format_is_refused(decoding, tmp_path):
    (tmp_path / "pto.json").write_text(json.dumps({"format": pto.FORMAT + 1}))
    with pytest.raises(RestyleError, match="newer restyle"):
        load_editor(tmp_path, decoding(), CPU)


def test_each_loss_reaches_only_its_agent(config, corpus, pretrained):
    step = step_of(config(), corpus, pretrained)
    losses, _ = step.policy(*batch_of(corpus, 5))
    reached = {}
    for name, loss in losses.items():
        step.agents.zero_grad()
        loss.backward(retain_graph=True)
        moved = (key for key, p in step.agents.named_parameters() if p.grad is not None and p.grad.any())
        reached[name] = {key.split(".")[0] for key in moved}
    assert reached == {
        "classification": {"pointer"},
        "pointer": {"pointer"},
        "operators": {"operators"},
        "reconstruction": {"operators"},
    }


def test_a_learned_choice_starts_from_the_mix_and_moves_to_the_operator_that_earns(
    config, corpus, pretrained
):
    silent = {name: {"weight": 0} for name in ("language", "reconstruction")}
    settings = config(
        learned_choice=True,
        operators=[REP, SKIP],
        mix={"Rep": 1, "Skip": 3},
        rewards=silent,
        reconstruction_loss=0,
        hidden=16,
        policy={"steps": 30, "batch": 16, "rate": 0.02},
    )
    train_agents(settings, corpus, pretrained, run := Run())
    shares = [point["value"] for point in run.curves if point["metric"] == "share Rep"]
    assert shares[0] == pytest.approx(0.25) and shares[-1] > 0.8


def test_policy_gradients_alone_teach_rep_to_turn_the_style(config, corpus, pretrained):
    settings = config(operators=[REP], reconstruction_loss=0, policy={"steps": 20, "batch": 16, "rate": 0.01})
    replace_rude = [Operation(corpus.vocabulary.encode(WORDS), REP, 3, 1)]
    praise = corpus.vocabulary.encode(["friendly", "hot", "fresh"])
    before, after = (
        agents.operators(replace_rude)[0, praise].exp().sum()
        for agents in (
            step_of(settings, corpus, pretrained).agents,
            train_agents(settings, corpus, pretrained, Run()),
        )
    )
    assert before < 0.2 < 0.5 < after


def test_the_paper_presets_objective_trains_separate_operators(config, corpus, pretrained):
    paper, run = config("paper", hidden=16, policy={"steps": 3}), Run()
    torch.manual_seed(run.seed_for("agents"))
    before = new_agents(paper, corpus, pretrained).operators.generators
    after = train_agents(paper, corpus, pretrained, run).operators.generators
    assert len(after) == 3 * len(corpus.styles)
    assert not any(map(same, before, after))
    assert {point["phase"] for point in run.curves} == {"policy"}
    rewards = {f"{name} reward" for name in ("confidence", "language", "reconstruction")}
    assert {point["metric"] for point in run.curves} >= {
        "classification",
        "pointer",
        "operators",
        "reconstruction",
        *rewards,
    }


def test_separate_operators_answer_in_the_order_asked(config, corpus, pretrained):
    operators = step_of(config(separate=True, hidden=4), corpus, pretrained).agents.operators
    operations = [Operation([4, 5], *rest) for rest in ((REP, 0, 1), (IF, 1, 0), (IB, 0, 2), (REP, 1, 1))]
    torch.testing.assert_close(operators(operations), torch.cat([operators([one]) for one in operations]))


@pytest.mark.parametrize("length", [5, 10])
def test_operators_follow_the_mix_at_any_length_and_place_in_the_batch(config, corpus, pretrained, length):
    step = step_of(config("paper", hidden=2), corpus, pretrained)
    ids, sources = (torch.cat([part] * 10) for part in batch_of(corpus, length))
    operations = step.sample_operations(ids, sources, torch.zeros(ids.shape), step.config.operators)
    for half in (operations[: len(ids) // 2], operations[len(ids) // 2 :]):
        shares = {op: count / len(half) for op, count in Counter(o.operator for o in half).items()}
        assert shares == pytest.approx({IF: 1 / 8, IB: 1 / 8, REP: 5 / 8, DC: 1 / 8}, abs=0.08)
    directions = {(source, o.style) for source, o in zip(sources.tolist(), operations, strict=True)}
    assert directions == {(a, b) for a in range(3) for b in range(3) if a != b}


def test_one_word_sentences_are_skipped_when_only_deletion_is_on(config, corpus, pretrained):
    step = step_of(config(operators=DELETERS), corpus, pretrained)
    ids, sources = torch.tensor([[5]]), torch.tensor([0])
    assert step.sample_operations(ids, sources, torch.zeros(1, 1), DELETERS)[0].operator is SKIP
    assert set(step.policy(ids, sources)[0]) == {"classification", "pointer"}


def test_words_that_cannot_be_written_are_not_reconstructed(config, corpus, pretrained):
    ids = corpus.vocabulary.encode(["_num_", "zanzibar", "soup"])
    deletions = [Operation(ids, DC, position, 1) for position in range(3)]
    undos = step_of(config(), corpus, pretrained).undos(deletions, None, torch.tensor([0, 0, 0]))
    assert undos == [(Operation(tuple(ids[:2]), IB, 1, 0), ids[2])]


@pytest.mark.parametrize(
    ("changes", "phases"),
    [
        ({"operators": ["IF", "IB"]}, {"warm start", "policy"}),
        ({"operators": ["Rep"]}, {"warm start", "policy"}),
        ({"operators": ["DC", "DF", "DB"]}, {"policy"}),
        ({"reconstruction_loss": 0, "rewards": {"reconstruction": {"weight": 0}}}, {"policy"}),
        ({"vocabulary": 10}, {"warm start", "policy"}),
    ],
)
def test_ablations_train_and_decode(config, decoding, corpus, pretrained, tmp_path, changes, phases):
    settings, run = config(**BRIEF, **changes), Run()
    pto.train(settings, corpus, pretrained, tmp_path, run, tmp_path)
    assert {point["phase"] for point in run.curves} == phases
    (draft,) = load_editor(tmp_path, decoding(), CPU).rewrite([REQUEST], 0.5)
    assert draft.edits
    assert {step.split()[0] for step in draft.steps} <= {*settings.operators, SKIP}
    if not settings.reconstruction_loss:
        assert not any(point["value"] for point in run.curves if "reconstruction" in point["metric"])


def test_operators_that_could_never_run_are_refused(config, rewriter):
    with pytest.raises(ValidationError, match="mix gives no weight"):
        config("paper", operators=["DF"])
    with pytest.raises(RestyleError, match="cannot edit"):
        rewriter(operators=["Skip"])


@pytest.mark.parametrize(
    "device",
    ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU"))],
)
def test_ten_styles(config, decoding, corpus, pretrained, tmp_path, device):
    train = replace(corpus.train, styles=[row % 10 for row in range(len(corpus.train))])
    ten = replace(corpus, styles=tuple("abcdefghij"), train=train)
    shared = (
        Pretrained(pretrained.config, len(ten.vocabulary), 10, Config.needs)
        .to(device)
        .eval()
        .requires_grad_(False)
    )
    pto.train(config(**BRIEF), ten, shared, tmp_path, Run(device=device), tmp_path)
    model = load_editor(tmp_path, decoding(), torch.device(device))
    logits = model.style_logits([WORDS])
    assert (logits.shape, logits.device) == ((1, 10), CPU)
    assert model.rewrite([replace(REQUEST, target=9)], 0.5)[0].steps
