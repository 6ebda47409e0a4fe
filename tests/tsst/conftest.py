"""A made-up corpus of three styles, and one small TSST trained on it with the `quick` preset's settings."""

import itertools

import pytest
import torch

from restyle.config.presets import merged, resolve
from restyle.models.tsst import train as tsst
from restyle.models.tsst.config import Config
from restyle.models.tsst.decode import load_editor
from restyle.models.tsst.method import Decoding
from restyle.models.tsst.retrieval.samples import draw_pool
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
        values = resolve({"preset": preset})["presets"][preset]["tsst"]
        return Config(**merged(values, changes))

    return config


@pytest.fixture(scope="package")
def corpus():
    rows = []
    for style in range(len(STYLES)):
        clauses = [f"the {topic} was {words[style]}" for topic, words in ADJECTIVES.items()]
        ends = (".", "today .", "for _num_ .", "at Zog .")
        rows += [(f"{clause} {end}", style) for clause in clauses for end in ends]
        rows += [(f"{one} and {other} .", style) for one, other in itertools.permutations(clauses, 2)]
    texts, styles = zip(*rows * 7, strict=True)
    words = [tuple(text.lower().split()) for text in texts]
    vocabulary = Vocabulary(word for word in dict.fromkeys(itertools.chain(*words)) if word != "zog")
    ids = [vocabulary.encode(sentence) for sentence in words]
    dev = Split(*(column[: len(rows) : 5] for column in (texts, words, ids, styles)))
    return Corpus(STYLES, vocabulary, Split(texts, words, ids, styles), dev)


@pytest.fixture(scope="package")
def encode(corpus):
    return lambda text: corpus.vocabulary.encode(text.split())


@pytest.fixture(scope="package")
def pool(corpus):
    return draw_pool(corpus, 100, seed=0)


@pytest.fixture(scope="package")
def pretrained(corpus):
    short = {"budget": {"steps": 50, "epochs": 20, "batch": 16}}
    sizes = resolve({"preset": "quick"})["presets"]["quick"]["pretrain"]
    settings = PretrainConfig(**merged(sizes, dict.fromkeys(sizes, short)))
    networks = Pretrained(settings, len(corpus.vocabulary), len(STYLES), Config.needs)
    networks.forward_lm = train_language_model(settings.forward, corpus, Run(), backward=False)
    networks.backward_lm = train_language_model(settings.backward, corpus, Run(), backward=True)
    networks.classifier = train_classifier(settings.classifier, corpus, Run())
    return networks.eval().requires_grad_(False)


@pytest.fixture(scope="package")
def train(corpus, pretrained, tmp_path_factory):
    """`train(config)` runs both stages, and gives the trained model's folder."""

    def train(config, run=None, shared=pretrained):
        index, folder, run = tmp_path_factory.mktemp("index"), tmp_path_factory.mktemp("tsst"), run or Run()
        tsst.index(config, corpus, shared, run, index)
        tsst.train(config, corpus, shared, index, run, folder)
        return folder

    return train


@pytest.fixture(scope="package")
def brief(config):
    """Settings that do everything once or twice."""
    steps = {"steps": 2, "batch": 4}
    return lambda **changes: config(**{"warm_start": steps, "budget": steps, "checks": 1} | changes)


@pytest.fixture(scope="package")
def folder(config, train):
    budget = {"epochs": 20, "batch": 16}
    return train(config(warm_start={"steps": 100, **budget}, budget={"steps": 4, **budget}, checks=1))


@pytest.fixture(scope="package")
def load():
    """`load(folder, **changes to decoding)`"""

    def load(folder, device="cpu", **changes):
        return load_editor(
            folder, Decoding(**resolve({})["decoding"]["tsst"] | changes), torch.device(device)
        )

    return load


@pytest.fixture(scope="package")
def rewriter(load, folder):
    return load(folder)
