"""A made-up corpus of three styles, and one small PTO trained on it with the `quick` preset's settings."""

import itertools

import pytest
import torch

from restyle.config.presets import merged, resolve
from restyle.models.pto import train as pto
from restyle.models.pto.config import Config
from restyle.models.pto.decode import load_editor
from restyle.models.pto.method import Decoding
from restyle.nn.config import PretrainConfig
from restyle.nn.corpus import Corpus, Split
from restyle.nn.loop import Run
from restyle.nn.pretraining import Pretrained, train_classifier, train_language_model
from restyle.nn.vocabulary import Vocabulary

STYLES = ("negative", "positive", "middling")
ADJECTIVES = {
    "staff": ("rude", "friendly", "civil"),
    "soup": ("cold", "hot", "tepid"),
    "bread": ("stale", "fresh", "plain"),
}


@pytest.fixture(scope="package")
def config():
    """`config(preset, **changes)`"""

    def config(preset="quick", **changes):
        values = resolve({"preset": preset})["presets"][preset]["pto"]
        return Config(**merged(values, changes))

    return config


@pytest.fixture(scope="package")
def decoding():
    return lambda **changes: Decoding(**resolve({})["decoding"]["pto"] | changes)


@pytest.fixture(scope="package")
def corpus():
    rows = []
    for style in range(len(STYLES)):
        clauses = [f"the {topic} was {words[style]}" for topic, words in ADJECTIVES.items()]
        rows += [(f"{clause} {end}", style) for clause in clauses for end in (".", "!", "today", "_num_")]
        rows += [(f"{one} and {other} .", style) for one, other in itertools.permutations(clauses, 2)]
    texts, styles = zip(*rows * 8, strict=True)
    words = [tuple(text.split()) for text in texts]
    vocabulary = Vocabulary(dict.fromkeys(itertools.chain(*words)))
    split = Split(texts, words, [vocabulary.encode(sentence) for sentence in words], styles)
    return Corpus(STYLES, vocabulary, split, split)


@pytest.fixture(scope="package")
def pretrained(corpus):
    sizes = resolve({"preset": "quick"})["presets"]["quick"]["pretrain"]
    small = {"hidden": 24, "budget": {"steps": 70, "epochs": 20, "batch": 16, "rate": 0.03}}
    settings = PretrainConfig(**merged(sizes, dict.fromkeys(sizes, small)))
    networks = Pretrained(settings, len(corpus.vocabulary), len(STYLES), Config.needs)
    networks.forward_lm = train_language_model(settings.forward, corpus, Run(), backward=False)
    networks.backward_lm = train_language_model(settings.backward, corpus, Run(), backward=True)
    networks.classifier = train_classifier(settings.classifier, corpus, Run())
    networks.stop = train_classifier(settings.stop, corpus, Run())
    return networks.eval().requires_grad_(False)


@pytest.fixture(scope="package")
def folder(config, corpus, pretrained, tmp_path_factory):
    path = tmp_path_factory.mktemp("pto")
    settings = config(
        hidden=16, warm_start={"steps": 60, "batch": 16, "rate": 0.03}, policy={"steps": 8, "batch": 16}
    )
    pto.train(settings, corpus, pretrained, path, Run(), path)
    return path


@pytest.fixture(scope="package")
def rewriter(folder, decoding):
    """`rewriter(**changes to decoding)`, loaded from the files."""
    return lambda **changes: load_editor(folder, decoding(**changes), torch.device("cpu"))
