"""A trained TSST, from its files."""

from pathlib import Path

import torch

from restyle.methods.tsst.core.files import DESCRIPTION, WEIGHTS, saved_networks
from restyle.methods.tsst.core.retrieval.storage import (
    open_saved,
    read_pool,
)
from restyle.methods.words.adapter import WordAdapter
from restyle.models.common.classifier import AttentionClassifier
from restyle.models.common.config import ClassifierConfig, LanguageModelConfig
from restyle.models.common.language_model import LanguageModel
from restyle.models.common.loop import section
from restyle.models.common.vocabulary import Vocabulary
from restyle.models.tsst.core.config import Architecture, RetrievalConfig
from restyle.models.tsst.core.generator import Generator
from restyle.models.tsst.core.retrieval import Samples
from restyle.models.tsst.decoding import TsstRewriter
from restyle.models.tsst.settings import Decoding
from restyle.storage.disk import read_json
from restyle.storage.tensors import read_tensors


def load(folder: Path, decoding: Decoding, device: torch.device) -> WordAdapter:
    return WordAdapter(load_editor(folder, decoding, device))


def load_editor(folder: Path, decoding: Decoding, device: torch.device) -> TsstRewriter:
    description, tensors = read_json(folder / DESCRIPTION), read_tensors(folder / WEIGHTS)
    config = RetrievalConfig(**description["retrieval"])
    vocabulary, leanings = Vocabulary(description["vocabulary"]), tensors["leanings"].to(device)
    words, styles = leanings.shape
    sizes = description["forward"]["embedding"], description["forward"]["hidden"]
    generator = Generator(Architecture(**description["network"]), words, styles, *sizes)
    classifier = AttentionClassifier(
        ClassifierConfig.model_construct(**description["classifier"]), words, styles
    )
    backward = LanguageModelConfig.model_construct(dropout=0.0, **description["backward"])
    language_model = LanguageModel(backward, words, styles, backward=True)
    networks = saved_networks(generator, classifier, language_model)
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
