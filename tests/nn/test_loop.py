from collections import Counter

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from remembering import Remembering

from restyle import RestyleError
from restyle.nn.batching import Batches
from restyle.nn.loop import Run, minimise
from restyle.settings import Budget

BUDGET = Budget(steps=12, epochs=100, batch=4, rate=0.05)


def train(run, die_at=None):
    torch.manual_seed(0)
    network = torch.nn.Sequential(torch.nn.Linear(3, 3), torch.nn.Dropout(0.5))

    def losses(step):
        if step == die_at:
            raise KeyboardInterrupt
        return {"loss": network(torch.randn(4, 3)).square().mean()}

    minimise(run, "phase", network, BUDGET, 100, losses)
    return network[0].weight


def test_a_resumed_run_equals_an_unbroken_one():
    run = Remembering()
    with pytest.raises(KeyboardInterrupt):
        train(run, die_at=7)
    assert torch.equal(train(run, die_at=3), train(Remembering()))  # step 3 is not run again


def test_a_loss_that_is_not_finite_stops_the_run():
    network = torch.nn.Linear(1, 1)
    with pytest.raises(RestyleError, match="loss is nan at step 0"):
        minimise(Run(), "phase", network, BUDGET, 100, lambda _: {"loss": network.bias.sum() * torch.nan})


def test_a_small_corpus_runs_out_of_epochs_first():
    budget = Budget(steps=1000, epochs=2, batch=10, rate=0.1)
    assert (budget.steps_for(95), budget.steps_for(10**6)) == (19, 1000)


@given(st.lists(st.integers(1, 4), min_size=1, max_size=40), st.integers(1, 6))
def test_an_epoch_has_each_example_once_in_batches_of_one_length(lengths, size):
    batches, seen, step = Batches(lengths, size, seed=1), [], 0
    while len(seen) < len(lengths):
        assert len({lengths[row] for row in batches[step]}) == 1
        assert len(batches[step]) <= size
        seen, step = seen + batches[step], step + 1
    assert sorted(seen) == list(range(len(lengths)))
    assert Batches(lengths, size, seed=1)[step + 3] == batches[step + 3]


def test_a_rare_style_is_drawn_as_often_as_a_common_one():
    styles = [0] * 90 + [1] * 10
    batches = Batches([5] * 100, 20, seed=1, styles=styles)
    assert Counter(styles[row] for step in range(9) for row in batches[step]) == {0: 90, 1: 90}
