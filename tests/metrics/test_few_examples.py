import numpy as np
import pytest
import torch

from restyle.metrics.few_examples import ExampleJudge
from restyle.text.wording import Wording

CPU = torch.device("cpu")


@pytest.fixture(autouse=True)
def made_up_vectors(monkeypatch):
    """A text is a seed, and a number by which it leans one way."""

    def vector(text):
        seed, lean = text.split()
        return np.r_[np.random.default_rng(int(seed)).normal(size=60) / 8, float(lean), 1]

    monkeypatch.setattr(ExampleJudge, "_vectors", lambda _, texts: np.array(list(map(vector, texts))))


def texts(seeds, lean):
    return [f"{seed} {lean}" for seed in seeds]


def test_ten_examples_hold_their_own_against_hundreds_and_a_style_with_none_is_never_chosen(tmp_path):
    judge, accuracy = ExampleJudge.fitted("", [texts(range(300), -0.3), [], texts(range(300, 310), 0.3)], CPU)
    judge.save(tmp_path)
    new = map(Wording.of, texts(range(400, 420), -0.3) + texts(range(420, 440), 0.3))
    assert ExampleJudge.load(tmp_path, CPU).probabilities(list(new)).argmax(1).tolist() == [0] * 20 + [2] * 20
    assert accuracy > 90


def test_its_accuracy_is_not_flattered_by_examples_that_it_has_seen():
    assert ExampleJudge.fitted("", [texts(range(20), 0), texts(range(20, 40), 0)], CPU)[1] < 65
