"""Settings of splice's training. Imports no torch."""

from pydantic import PositiveInt

from restyle.settings import MethodConfig


class Config(MethodConfig):
    vectors: str | None  # the pretrained model that gives word vectors
    clauses: PositiveInt  # of each style, that the model keeps
