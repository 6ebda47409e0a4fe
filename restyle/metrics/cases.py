"""Rewriting cases, each into its own target style, as a user would."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace

from restyle.api import Model
from restyle.artifacts.schemas.corpus import Case
from restyle.limits import BATCH
from restyle.results import Rewrite
from restyle.runtime.progress import track
from restyle.text.words import DEFAULT_STRENGTH


def rewrite_cases(
    model: Model, cases: Sequence[Case], label: str, strength: float = DEFAULT_STRENGTH
) -> list[Rewrite]:
    by_target = [[i for i, case in enumerate(cases) if case.target == style] for style in model.styles]
    batches = [rows[start : start + BATCH] for rows in by_target for start in range(0, len(rows), BATCH)]
    rewrites: dict[int, Rewrite] = {}
    for batch in track(batches, label, len(batches)):
        texts, target = [cases[index].source for index in batch], cases[batch[0]].target
        rewrites.update(zip(batch, model.transfer_many(texts, target, strength=strength), strict=True))
    return [rewrites[index] for index in range(len(cases))]


def attempting_all(model: Model) -> Model:
    """The same model, as it would be with `checking.leave_alone` off."""
    other = copy(model)
    other._engine = replace(model._engine, leave_alone=False)
    return other
