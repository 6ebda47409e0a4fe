"""Each paper's objective learns the sample by itself. Counts of words judge, and no network."""

from statistics import fmean

import pytest
import torch

from restyle.method import method_named
from restyle.models.pto.operations import Operator
from restyle.models.tsst.initialisation import count_words
from restyle.models.tsst.selection import overlap
from restyle.nn.loop import Run
from restyle.text.words import DEFAULT_STRENGTH, Request, apply_edits

pytestmark = pytest.mark.slow

TURNING = {"n't", "not", "never", "always"}


@pytest.fixture
def learn(params, corpus, pretrained, tmp_path_factory):
    """`learn(method, **settings)`: the share of dev that is turned, its overlap, and the curves."""

    def learn(method, decoding=None, **settings):
        entry = type(params.systems[method])(method=method, **settings)
        config = params.model_copy(update={"systems": {method: entry}}).training_of(method)
        index, folder, run = tmp_path_factory.mktemp("index"), tmp_path_factory.mktemp(method), Run(1)
        method_named(method).index(config, corpus, pretrained, run, index)
        method_named(method).train(config, corpus, pretrained, index, run, folder)
        decoding = params.decoding_of(method).model_copy(update=decoding)
        editor = method_named(method).load(folder, decoding, torch.device("cpu")).editor
        dev = zip(corpus.dev.words, corpus.dev.styles, strict=True)
        asked = [
            Request(words, (False,) * len(words), style, 1 - style)
            for words, style in dev
            if TURNING.isdisjoint(words)
        ]
        drafts = editor.rewrite(asked, DEFAULT_STRENGTH)
        pairs = [(r, apply_edits(r.words, d.edits)) for r, d in zip(asked, drafts, strict=True)]
        turned = fmean(is_turned(corpus, request, output) for request, output in pairs)
        return turned, fmean(overlap(request.words, output) for request, output in pairs), run.curves

    return learn


def is_turned(corpus, request, output):
    """It has gained a word that keeps to the target style, and lost one that keeps to the source's."""
    counts = count_words(corpus)
    shares = counts / counts.sum(1, keepdim=True)
    gained, lost = (
        corpus.vocabulary.encode({*a} - {*b}) for a, b in ((output, request.words), (request.words, output))
    )
    return bool((shares[gained, request.target] > 0.8).any() and (shares[lost, request.source] > 0.8).any())


def ends(curves, metric):
    values = [point["value"] for point in curves if point["metric"] == metric]
    return fmean(values[:3]), fmean(values[-3:])


def test_tssts_five_losses_learn_the_style_and_the_sentence(learn):
    before = learn("tsst", budget={"steps": 0})
    budget = {"steps": 300, "batch": 24, "rate": 0.02}
    turned, kept, curves = learn("tsst", budget=budget, k=3, checks=1, losses={"rec": 7, "cyc": 7})
    assert turned > max(0.6, before[0] + 0.3)
    assert kept > before[1] + 0.03
    for first, last in (ends(curves, name) for name in ("rec", "cyc", "adv")):
        assert last < 0.75 * first
    assert {point["phase"] for point in curves} == {"transfer"}
    # The style comes only from the samples, so those of the source's style must keep it there.
    last = {point["metric"]: point["value"] for point in curves}
    assert last["dev accuracy with wrong samples"] < last["dev accuracy"] - 0.4


def test_ptos_rewards_teach_the_operators_the_other_style(learn):
    # Only Rep decodes, since Eq. 12 would often delete the adjective, which takes no learning.
    replacing = {"operators": [Operator.REP], "p_stop": 0.3, "steps": 1}
    before = learn("pto", replacing, policy={"steps": 0})
    turned, kept, curves = learn(
        "pto", replacing, policy={"steps": 200, "epochs": 99, "batch": 96, "rate": 0.02}
    )
    assert turned > before[0] + 0.2 and kept > 0.6
    first, last = ends(curves, "confidence gain")
    assert last > 1.5 * first
    first, last = ends(curves, "reconstruction")
    assert last < first - 0.5
    assert {point["phase"] for point in curves} == {"policy"}
