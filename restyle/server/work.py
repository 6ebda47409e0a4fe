"""What the server asks of a model. Only this file reaches past its public surface, to pause a long text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch

from restyle.api import Model
from restyle.limits import batches
from restyle.methods import loading_of
from restyle.results import Rewrite
from restyle.rewriting.document import Document
from restyle.rewriting.engine import Steps
from restyle.rewriting.passing import Cascade
from restyle.text.protection import keep_pattern


@dataclass(frozen=True)
class Options:
    """What texts must have in common to be rewritten in one call."""

    model: Model
    to: str
    strength: float
    keep: tuple[str, ...]
    min_quality: float | None = None

    def rewrite(self, texts: Sequence[str]) -> list[Rewrite]:
        return self.model.transfer_many(
            texts, to=self.to, strength=self.strength, keep=self.keep, min_quality=self.min_quality
        )

    @torch.no_grad()  # on a generator, it holds within each step, whichever thread takes it
    def in_steps(self, texts: Sequence[str], room: Callable[[], float]) -> Steps:
        """What `rewrite` gives. It takes no lock, so nothing else may use the model during a step."""
        self.rewrite([])  # refuses bad options
        model, keep = self.model, keep_pattern(self.keep)
        target = model._engine.styles.index(model._style_named(self.to))
        least = (model.min_quality or 0.0) if self.min_quality is None else self.min_quality
        rewrites = []
        for batch in batches(texts):
            documents = [Document(text, model._lexicon, keep) for text in batch]
            rewrites += yield from model._engine.in_steps(documents, target, self.strength, least, room)
        return rewrites


def learnt_styles(model: Model) -> list[str]:
    """With those that it only rewrites from."""
    return list(model._engine.styles)


def has_strength(model: Model) -> bool:
    """A cascade hands the strength on to its members."""
    is_cascade = isinstance(model._engine.rewriter, Cascade)
    return is_cascade or getattr(loading_of(model.method), "HAS_STRENGTH", True)
