"""Rewriting cases, each into its own target style, as a user would or with nothing left alone."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from itertools import compress
from typing import Any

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


def rewrite_noting_withheld(
    model: Model, cases: Sequence[Case], label: str
) -> tuple[list[Rewrite], list[bool]]:
    """`rewrite_cases`, and whether the checker withheld anything in each. A cascade's steps do not tell."""
    withheld = set()
    noting = _with_engine(model, on_withheld=lambda source, target: withheld.add((source, target)))
    rewrites = rewrite_cases(noting, cases, label)
    return rewrites, [(case.source, case.target) in withheld for case in cases]


def attempt_cases(
    model: Model, cases: Sequence[Case], rewrites: Sequence[Rewrite], withheld: Sequence[bool], label: str
) -> list[Rewrite]:
    """The `rewrites`, with what the checker withheld. Only those cases are rewritten again."""
    again = iter(rewrite_cases(attempting_all(model), list(compress(cases, withheld)), label))
    return [
        next(again) if is_withheld else rewrite
        for rewrite, is_withheld in zip(rewrites, withheld, strict=True)
    ]


def attempting_all(model: Model) -> Model:
    """The same model, as it would be with `checking.leave_alone` off."""
    return _with_engine(model, leave_alone=False)


def uncalibrated(model: Model) -> Model:
    """The same model, with the qualities that it would give if there were no verdicts."""
    return _with_engine(model, quality_offset=0.0)


def _with_engine(model: Model, **changes: Any) -> Model:
    other = copy(model)
    other._engine = replace(model._engine, **changes)
    return other
