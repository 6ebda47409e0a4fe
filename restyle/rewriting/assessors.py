"""How a job's candidates are reranked and its results get a status: by a classifier or the estimator."""

from collections.abc import Callable, Sequence
from typing import Protocol

from restyle.quality.checker import Checker
from restyle.quality.estimator import Estimator
from restyle.rewriting import status
from restyle.rewriting.confidence import StyleScorer
from restyle.rewriting.document import Document
from restyle.rewriting.rerank import Choice, NBest, best_checked, best_estimated, first_valid
from restyle.text.wording import Wording


class Assessor(Protocol):
    def read(self, sentences: Sequence[Wording], *, are_results: bool) -> None:
        """Together, before any of them is asked about."""

    def source_style(self, sentence: Wording) -> int:
        """The likeliest style other than the target."""

    def has_style(self, sentence: Wording) -> bool:
        """Whether it surely has the target style, so that the method need not see it."""

    def rerank(self, n_best_lists: Sequence[NBest]) -> list[Choice]: ...

    def decide(
        self, document: Document, choices: Sequence[Choice], sentences: Sequence[Wording], min_quality: float
    ) -> status.Outcome:
        """`sentences` are the document's after the `choices`."""


class ByClassifier:
    """For a model that has learnt its styles from a corpus. One of format 1 has no checker."""

    def __init__(self, scorer: StyleScorer, checker: Checker | None, style_count: int) -> None:
        self._scorer, self._checker, self._style_count = scorer, checker, style_count
        self.source_style = scorer.source_style

    def read(self, sentences: Sequence[Wording], *, are_results: bool) -> None:
        self._scorer.classify(sentences)
        if self._checker and are_results:
            self._checker.encode(sentences)

    def has_style(self, sentence: Wording) -> bool:
        return self._scorer.score([sentence]).sure

    def rerank(self, n_best_lists: Sequence[NBest]) -> list[Choice]:
        if not self._checker:
            return list(map(first_valid, n_best_lists))
        return best_checked(n_best_lists, self._checker, self._scorer)

    def decide(
        self, document: Document, choices: Sequence[Choice], sentences: Sequence[Wording], min_quality: float
    ) -> status.Outcome:
        scorer, checker = self._scorer, self._checker
        return status.decide(document, choices, sentences, scorer, checker, min_quality, self._style_count)


class ByEstimator:
    """For a style that is known by its pairs. No classifier knows it, so the method sees every passage."""

    def __init__(self, estimator: Estimator, target: int, may_stay: Callable[[str], bool]) -> None:
        self._estimator, self._source, self._may_stay = estimator, int(not target), may_stay

    def read(self, sentences: Sequence[Wording], *, are_results: bool) -> None:
        pass

    def source_style(self, sentence: Wording) -> int:
        return self._source

    def has_style(self, sentence: Wording) -> bool:
        return False

    def rerank(self, n_best_lists: Sequence[NBest]) -> list[Choice]:
        return [
            best_estimated(n_best, self._estimator, may_stay=self._may_stay(n_best.passage.text))
            for n_best in n_best_lists
        ]

    def decide(
        self, document: Document, choices: Sequence[Choice], sentences: Sequence[Wording], min_quality: float
    ) -> status.Outcome:
        return status.by_estimates(choices, min_quality)
