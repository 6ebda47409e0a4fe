"""Settings of splice's training. `presets.yaml` has their defaults, and explains them."""

from pydantic import PositiveInt

from restyle.settings import MethodConfig


class Config(MethodConfig):
    vectors: str | None
    clauses: PositiveInt
