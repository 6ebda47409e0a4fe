"""Settings of the networks that all methods share."""

from typing import Annotated

from pydantic import Field, PositiveInt

from restyle.settings import Budget, Settings

Share = Annotated[float, Field(ge=0, lt=1)]

SHAPE = {"embedding", "hidden", "adaptive"}  # all that a saved model keeps of a network's settings


class LanguageModelConfig(Settings):
    embedding: PositiveInt
    hidden: PositiveInt
    dropout: Share  # used only when the budget reads the corpus more than twice
    adaptive: bool = True  # False is one softmax over all words
    budget: Budget


class ClassifierConfig(Settings):
    embedding: PositiveInt
    hidden: PositiveInt
    unknown: Share  # of the words, hidden in training
    budget: Budget


class PretrainConfig(Settings):
    forward: LanguageModelConfig
    backward: LanguageModelConfig
    classifier: ClassifierConfig
    stop: ClassifierConfig
