"""What the server asks of a model. Only this file reaches past its public surface, to pause a long text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from restyle.api import Model
from restyle.method import Metered, method_named
from restyle.results import Rewrite
from restyle.rewriting.cascade import Cascade
from restyle.rewriting.engine import Steps
from restyle.text.languages.neutral import Language


@dataclass(frozen=True)
class Options:
    """What texts must have in common to be rewritten in one call."""

    model: Model
    to: str | None
    strength: float
    keep: tuple[str, ...]
    min_quality: float | None = None

    def rewrite(self, texts: Sequence[str]) -> list[Rewrite]:
        return self.model.transfer_many(
            texts, to=self.to, strength=self.strength, keep=self.keep, min_quality=self.min_quality
        )

    def in_steps(self, texts: Sequence[str], room: Callable[[], float]) -> Steps:
        return self.model._in_steps(texts, self.to, self.strength, self.keep, self.min_quality, room)


def learnt_styles(model: Model) -> list[str]:
    """With those that it only rewrites from."""
    return list(model._engine.styles)


def language_of(model: Model) -> Language:
    return model._engine.lexicon.language


def teachers_outage(model: Model) -> str | None:
    rewriter = model._engine.rewriter
    return rewriter.outage() if isinstance(rewriter, Metered | Cascade) else None


def asks_teacher(model: Model) -> bool:
    return isinstance(model._engine.rewriter, Cascade) or model.method == "prompted"


def has_strength(model: Model) -> bool:
    """A cascade hands the strength on to its members."""
    is_cascade = isinstance(model._engine.rewriter, Cascade)
    return is_cascade or method_named(model.method).has_strength
