"""What both training and loading know of TSST's files."""

from torch import nn

from restyle.models.common.classifier import AttentionClassifier
from restyle.models.common.language_model import LanguageModel
from restyle.models.tsst.core.generator import Generator

DESCRIPTION, WEIGHTS = "tsst.json", "tsst.safetensors"


def saved_networks(generator: Generator, classifier: AttentionClassifier, model: LanguageModel) -> nn.Module:
    return nn.ModuleDict({"generator": generator, "classifier": classifier, "language_model": model})
