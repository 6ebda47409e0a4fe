"""Settings of splice's training. Imports no torch."""

from pydantic import PositiveInt

from restyle.models.settings import MethodConfig


class Config(MethodConfig):
    code = ("text/languages", "text/tokens.py")

    vectors: str | None  # the pretrained model that gives word vectors
    clauses: PositiveInt  # of each style, that the model keeps
