"""The files of TSST's weights. `retrieval/storage.py` has those of its pool and index."""

from torch import nn

from restyle.models.tsst.model import Generator
from restyle.nn.classifier import AttentionClassifier
from restyle.nn.language_model import LanguageModel

DESCRIPTION, WEIGHTS = "tsst.json", "tsst.safetensors"


def saved_networks(generator: Generator, classifier: AttentionClassifier, model: LanguageModel) -> nn.Module:
    return nn.ModuleDict({"generator": generator, "classifier": classifier, "language_model": model})
