import os

import pytest
import torch
import yaml

from restyle.artifacts import layout
from restyle.config.params import checked
from restyle.corpora.preparing import corpus_tables
from restyle.corpora.sample import load_sample
from restyle.errors import RestyleError
from restyle.metrics.topic_fit import TopicFit
from restyle.nn.language_model import WordSoftmax
from restyle.runtime.devices import repeatable
from restyle.text.tokens import words


def test_a_faithful_workspace_has_each_papers_method_and_nothing_else(params):
    assert (set(params.systems), params.variants, params.checking.leave_alone) == ({"pto", "tsst"}, {}, False)
    tsst, pto, decoding = params.training_of("tsst"), params.training_of("pto"), params.decoding_of("pto")
    assert not (tsst.warm_start.steps or tsst.noise or tsst.network.copy_gate or tsst.network.style_embedding)
    assert params.decoding_of("tsst").greedy
    assert not (pto.warm_start.steps or pto.tied) and len(set(pto.mix.values())) == pto.samples == 1
    assert not any(reward.baseline for _, reward in pto.rewards)
    assert not (decoding.p_target or decoding.word_bonus or decoding.policy or decoding.content)


def test_another_method_is_refused_by_name(workspace):
    raw = yaml.safe_load((workspace / "params.yaml").read_text())
    raw["systems"]["mine"] = {"method": "graft"}
    with pytest.raises(RestyleError, match="mine: the faithful preset has no settings for graft"):
        checked(raw)


def test_the_limits_shrink_what_systems_learn_and_are_asked_but_not_the_judges():
    sample = load_sample()
    tables = corpus_tables(sample, None, 1, vocabulary=100, length=6)
    for path, column in ((layout.TRAIN, "text"), (layout.DEV, "text"), (layout.TEST_CASES, "source")):
        assert max(len(words(text)) for text in tables[path][column].to_pylist()) == 6
    assert (len(tables[layout.VOCABULARY]), len(tables[layout.JUDGE_TRAIN])) == (100, 4000)
    with pytest.raises(RestyleError, match="length_limit: 2 leaves no"):
        corpus_tables(sample, None, 1, length=2)


def test_without_adaptive_each_word_has_one_logit():
    layer, state = WordSoftmax(8, 700, adaptive=False), torch.randn(2, 8)
    torch.testing.assert_close(layer.log_prob(state), layer.head(state).log_softmax(1))


def test_only_cuda_sets_torchs_switches(monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    repeatable(torch.device("cpu"))
    assert not torch.are_deterministic_algorithms_enabled()
    try:
        repeatable(torch.device("cuda"))
        assert torch.are_deterministic_algorithms_enabled() and "CUBLAS_WORKSPACE_CONFIG" in os.environ
    finally:
        torch.use_deterministic_algorithms(False)


def test_topic_fit_ranks_a_topics_own_word_then_a_general_one_then_anothers():
    rows = load_sample().train.to_pylist()
    negative = [row["words"] for row in rows if row["style"] == "negative"]
    fit = TopicFit(negative)
    fitting, general, wrong = (
        fit.of(["salad", "tasty"], ["salad", new], ["salad"]) for new in ("bland", "bad", "rude")
    )
    assert fitting > 1 > general > wrong and wrong < 0
    assert fit.of(["salad", "tasty"], ["salad", "!"], ["salad"]) is None
