"""How the checker trains. Imports no torch."""

from pydantic import NonNegativeInt, PositiveInt

from restyle.models.settings import Budget, Settings


class CheckerConfig(Settings):
    vectors: str | None = "sentence-transformers/all-MiniLM-L6-v2"  # never a model that a judge uses
    general_words: NonNegativeInt = 16000
    hidden: PositiveInt = 96
    budget: Budget = Budget(steps=9000, epochs=40, batch=64, rate=0.004)
