"""A job's estimator and style classifier, as the engine asks them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from restyle.quality.checker import Checker
from restyle.quality.estimator import Estimator
from restyle.rewriting import status
from restyle.rewriting.confidence import StyleScorer
from restyle.rewriting.document import Document
from restyle.rewriting.rerank import Choice, NBest, first_valid, reranked
from restyle.text.wording import Wording


@dataclass(frozen=True)
class Assessor:
    estimator: Estimator | None  # a model of format 1 has none
    scorer: StyleScorer | None  # no classifier knows a style that is known by its pairs
    target: int
    style_count: int
    may_stay: Callable[[str], bool]

    @property
    def _checker(self) -> Checker | None:
        return self.estimator.known if self.estimator and isinstance(self.estimator.known, Checker) else None

    def read(self, sentences: Sequence[Wording], *, are_results: bool) -> None:
        """Together, before any of them is asked about."""
        if self.scorer:
            self.scorer.classify(sentences)
        if self._checker and are_results:
            self._checker.encode(sentences)

    def source_style(self, sentence: Wording) -> int:
        """The likeliest style other than the target."""
        return self.scorer.source_style(sentence) if self.scorer else int(not self.target)

    def has_style(self, sentence: Wording) -> bool:
        """Whether it surely has the target style, so that the method need not see it."""
        return self.scorer is not None and self.scorer.score([sentence]).sure

    def rerank(self, n_best_lists: Sequence[NBest]) -> list[Choice]:
        if not self.estimator:
            return list(map(first_valid, n_best_lists))
        return reranked(n_best_lists, self.estimator, self.scorer, self.may_stay)

    def decide(
        self, document: Document, choices: Sequence[Choice], sentences: Sequence[Wording], min_quality: float
    ) -> status.Outcome:
        """`sentences` are the document's after the `choices`."""
        if not self.scorer:
            return status.by_estimates(choices, min_quality)
        scorer, checker = self.scorer, self._checker
        return status.decide(document, choices, sentences, scorer, checker, min_quality, self.style_count)
