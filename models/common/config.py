"""Settings of the networks that all methods share."""

from typing import Annotated

from pydantic import Field, PositiveInt

from restyle.models.settings import Budget, Settings

Share = Annotated[float, Field(ge=0, lt=1)]


class LanguageModelConfig(Settings):
    embedding: PositiveInt
    hidden: PositiveInt
    dropout: Share  # used only when the budget reads the corpus more than twice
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
