"""TSST's files: the retrieval index that it trains with, and the trained model."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import torch
from torch import nn

from restyle.files import read_json, write_json
from restyle.models.common.classifier import AttentionClassifier
from restyle.models.common.config import ClassifierConfig, LanguageModelConfig
from restyle.models.common.language_model import LanguageModel
from restyle.models.common.loop import section
from restyle.models.common.vocabulary import Vocabulary
from restyle.models.tsst.core.config import Architecture, Config, RetrievalConfig
from restyle.models.tsst.core.generator import Generator
from restyle.models.tsst.core.initialisation import new_generator
from restyle.models.tsst.core.leanings import learn_leanings
from restyle.models.tsst.core.retrieval import Samples, draw_pool
from restyle.models.tsst.core.training import Training
from restyle.models.tsst.decoding import TsstRewriter
from restyle.retrieval.storage import open_index, open_saved, read_pool, save_retriever, write_index
from restyle.weights import read_tensors, write_tensors

if TYPE_CHECKING:
    from restyle.models.common.corpus import Corpus
    from restyle.models.common.loop import Run
    from restyle.models.common.pretraining import Pretrained
    from restyle.models.tsst.settings import Decoding

_DESCRIPTION, _WEIGHTS = "tsst.json", "tsst.safetensors"
_SENTENCES_AT_A_TIME = 16_384
_SHARED = ("forward", "backward", "classifier")


def index(config: Config, corpus: Corpus, pretrained: Pretrained, run: Run, folder: Path) -> None:
    pool = draw_pool(corpus, config.pool, run.seed_for("pool"))
    encoder = new_generator(config, corpus, pretrained.forward_lm, run).encoder
    write_index(folder, config, pool, corpus.vocabulary, encoder)


def train(
    config: Config, corpus: Corpus, pretrained: Pretrained, index: Path, run: Run, folder: Path
) -> None:
    generator = new_generator(config, corpus, pretrained.forward_lm, run)
    pool = read_pool(index)
    retriever = open_index(index, config, pool, corpus.vocabulary, generator.encoder, run.seed)
    leanings = learn_leanings(corpus, run)
    Training(config, corpus, pretrained, generator, Samples(pool, retriever, config.k), run).train(leanings)

    save_retriever(folder, pool, retriever)
    networks = _networks(generator, pretrained.classifier, pretrained.backward_lm)
    with torch.no_grad():
        gists = torch.cat(
            [generator.gists(ids.to(run.device).long()) for ids in pool.ids.split(_SENTENCES_AT_A_TIME)]
        )
    write_tensors(
        folder / _WEIGHTS,
        {"leanings": leanings, "gists": gists.half(), **networks.state_dict(prefix="networks.")},
    )
    # Only what loading needs, so that a new training setting cannot break an old model.
    shared = pretrained.config.model_dump(include={name: {"embedding", "hidden"} for name in _SHARED})
    description = {
        "retrieval": config.model_dump(include=set(RetrievalConfig.model_fields)),
        "network": config.network.model_dump(),
        **shared,
        "seed": run.seed,
        "vocabulary": corpus.vocabulary.words,
    }
    write_json(folder / _DESCRIPTION, description)


def load(folder: Path, decoding: Decoding, device: torch.device) -> TsstRewriter:
    description, tensors = read_json(folder / _DESCRIPTION), read_tensors(folder / _WEIGHTS)
    config = RetrievalConfig(**description["retrieval"])
    vocabulary, leanings = Vocabulary(description["vocabulary"]), tensors["leanings"].to(device)
    words, styles = leanings.shape
    generator = Generator(Architecture(**description["network"]), words, styles, **description["forward"])
    classifier = AttentionClassifier(
        ClassifierConfig.model_construct(**description["classifier"]), words, styles
    )
    backward = LanguageModelConfig.model_construct(dropout=0.0, **description["backward"])
    language_model = LanguageModel(backward, words, styles, backward=True)
    networks = _networks(generator, classifier, language_model)
    networks.load_state_dict(section(tensors, "networks."))
    networks.to(device).eval().requires_grad_(False)

    pool = read_pool(folder)
    retriever = open_saved(folder, config, pool, vocabulary, generator.encoder, description["seed"])
    samples, writable = Samples(pool, retriever, config.k), vocabulary.writable().to(device)
    return TsstRewriter(
        generator,
        samples,
        tensors["gists"].to(device),
        classifier,
        language_model,
        leanings,
        vocabulary,
        writable,
        decoding,
    )


def _networks(generator: Generator, classifier: AttentionClassifier, model: LanguageModel) -> nn.Module:
    return nn.ModuleDict({"generator": generator, "classifier": classifier, "language_model": model})
