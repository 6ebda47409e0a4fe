"""A cascade: each sentence goes to a costlier system for as long as its estimated quality is low."""

import logging
import time
from collections.abc import Callable, Mapping, Sequence

from torch import Tensor

from restyle.errors import Unavailable
from restyle.method import Candidate, Metered, Passage, Rewriter
from restyle.rewriting.rerank import Choice, NBest
from restyle.text.wording import Wording

# A system that was down is left alone for so many seconds, or for so many times as long as it took to fail.
_LEAST_BACKOFF, _BACKOFF_FACTOR = 30.0, 10

logger = logging.getLogger(__name__)


class Cascade:
    """As a rewriter it is its first member. The engine then hands it what was chosen, to improve on."""

    long_sentences = False

    def __init__(self, members: Mapping[str, Rewriter], pass_below: float) -> None:
        self._members, self._pass_below = members, pass_below
        (self._first_name, self._first), *self._later = members.items()
        self._down_until: dict[str, float] = {}

    def style_logits(self, sentences: Sequence[Wording]) -> Tensor:
        return self._first.style_logits(sentences)

    def rewrite(self, passages: Sequence[Passage], strength: float) -> list[list[Candidate]]:
        return self._candidates(self._first_name, self._first, passages, strength) or [[] for _ in passages]

    def improved(
        self,
        n_best_lists: Sequence[NBest],
        choices: Sequence[Choice],
        strength: float,
        rerank: Callable[[Sequence[NBest]], list[Choice]],
    ) -> list[Choice]:
        best = [_made_by(self._first_name, choice) for choice in choices]
        for name, member in self._later:
            if not (rows := [row for row, choice in enumerate(best) if self._is_poor(choice)]):
                break
            found = self._candidates(name, member, [n_best_lists[row].passage for row in rows], strength)
            if found is None:
                for row in rows:
                    best[row] = best[row]._replace(steps=(*best[row].steps, f"{name} could not be asked"))
                continue
            new = rerank(
                [
                    n_best_lists[row]._replace(candidates=candidates)
                    for row, candidates in zip(rows, found, strict=True)
                ]
            )
            for row, choice in zip(rows, new, strict=True):
                scored = best[row].scored + choice.scored
                if _quality(choice) > _quality(best[row]):
                    best[row] = _made_by(name, choice)._replace(scored=scored)
                else:
                    steps = (*best[row].steps, f"{name} did no better")
                    best[row] = best[row]._replace(steps=steps, scored=scored)
        return best

    def costliest(self, choices: Sequence[Choice]) -> str | None:
        """Of the systems that made a text's sentences."""
        makers = {choice.system for choice in choices}
        return next((name for name in reversed([*self._members]) if name in makers), None)

    def outage(self) -> str | None:
        outages = (member.outage() for member in self._members.values() if isinstance(member, Metered))
        return next(filter(None, outages), None)

    def _is_poor(self, choice: Choice) -> bool:
        return not choice.is_needless and _quality(choice) < self._pass_below

    def _candidates(
        self, name: str, member: Rewriter, passages: Sequence[Passage], strength: float
    ) -> list[list[Candidate]] | None:
        if (started := time.monotonic()) < self._down_until.get(name, 0.0):
            return None
        try:
            if isinstance(member, Metered):
                member.admit(passages[:1])  # it may use up what is left
            return member.rewrite(passages, strength)
        except Unavailable as error:
            backoff = max(_LEAST_BACKOFF, _BACKOFF_FACTOR * (time.monotonic() - started))
            logger.warning("going on without %s for %.0f seconds, since %s", name, backoff, error)
            self._down_until[name] = time.monotonic() + backoff
            return None


def _quality(choice: Choice) -> float:
    return choice.check.quality if choice.check else 0.0


def _made_by(name: str, choice: Choice) -> Choice:
    return choice._replace(system=name, steps=(*choice.steps, f"made by {name}")) if choice.edits else choice
