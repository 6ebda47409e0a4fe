"""What the judges' scores mean in one workspace, for one target style."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, Self

import numpy as np
from pydantic import BaseModel
from scipy.special import logit

from restyle.artifacts.disk import read_json
from restyle.metrics.damage import garbled, untrue
from restyle.metrics.facts import CALIBRATION
from restyle.metrics.ngram_classifier import Labelled, NgramClassifier
from restyle.metrics.weights import WEIGHTS
from restyle.nn.logistic import fit_logistic
from restyle.styles.guide import StyleGuide
from restyle.text.languages.neutral import Language

FEWEST_EXAMPLES = 5
_ENOUGH_PAIRS = 100  # with fewer, labelled sentences help to learn the style
_MOST_EXAMPLES = 1000  # pairs, or sentences of each side
_JUDGED_PAIRS = 24  # each costs three readings by the pretrained judges
_FEWEST_HELD_OUT = 20  # sentences of each side, to weigh the fine-tuned classifier on
_SUREST = 0.999

# Each output's meaning and fluency, as `PretrainedJudges.score` gives them.
Scorer = Callable[[Sequence[str], Sequence[str]], list[tuple[float, float | None]]]
# The fine-tuned classifier's log-odds that each text has the target style.
Opinion = Callable[[Sequence[str]], np.ndarray]


class Sentences(NamedTuple):
    with_style: Sequence[str] = ()
    without: Sequence[str] = ()


class Evidence(NamedTuple):
    """What a workspace has of a style. None of it is a test row, or was written by a system."""

    pairs: Sequence[tuple[str, str]] = ()  # to train on
    held_out_pairs: Sequence[tuple[str, str]] = ()
    sentences: Sentences = Sentences()  # those that are in no pair
    held_out: Sentences = Sentences()
    unlabelled: Sequence[str] = ()  # any of which may have the style already


class Calibration(BaseModel):
    learnt_from: Literal["pairs", "labels", "nothing"] = "nothing"
    examples: int = 0
    accuracy: float | None = None  # per cent, of the style's log-odds on held-out texts
    ngrams: dict[str, float] = {}
    # The style's log-odds are `bias`, plus each classifier's score times its slope.
    bias: float = 0
    ngram_slope: float = 0
    opinion_slope: float = 0
    gap: float = 0  # in those log-odds, between texts with the style and without
    # In log-odds, half way between people's rewrites and damaged copies of them. None without pairs.
    meaning: float | None = None
    fluency: float | None = None

    def style(self, texts: Sequence[str], language: Language, opinion: Opinion | None) -> np.ndarray:
        found = self.bias + self.ngram_slope * NgramClassifier(self.ngrams, language).scores(texts)
        return found + self.opinion_slope * opinion(texts) if opinion and self.opinion_slope else found


class Calibrations(BaseModel):
    """A workspace's, as the stage `evaluate-cases` stores them."""

    targets: dict[str, Calibration] = {}
    english: bool = True
    guide: StyleGuide | None = None  # for its terms
    # Not read back. With them here, whatever is keyed by this file is renewed when they change.
    weights: dict[str, tuple[float, ...]] = dict(WEIGHTS)

    @classmethod
    def read(cls) -> Self:
        return cls.model_validate(read_json(CALIBRATION))

    @property
    def has_pairs(self) -> bool:
        return all(target.learnt_from == "pairs" for target in self.targets.values())

    @property
    def doubt(self) -> float:
        """How much further off the judges may be than in English with pairs, where they were checked best."""
        return 1 + 0.25 * (not self.english) + 0.25 * (not self.has_pairs)


def calibrated(evidence: Evidence, language: Language, score: Scorer, opinion: Opinion | None) -> Calibration:
    pairs, held_out = (
        [pair for pair in given if pair[0] != pair[1]] for given in (evidence.pairs, evidence.held_out_pairs)
    )
    found = _of_style(pairs[:_MOST_EXAMPLES], evidence, language, opinion)
    # The pretrained judges have learnt from no pair, so training pairs serve where too few are held out.
    if len(judged := [*held_out, *pairs][:_JUDGED_PAIRS]) >= FEWEST_EXAMPLES:
        found.meaning, found.fluency = _midpoints(judged, language, score)
    return found


def log_odds(chances: Sequence[float | None]) -> np.ndarray:
    """Even for what was not measured."""
    return logit(np.clip([0.5 if chance is None else chance for chance in chances], 1 - _SUREST, _SUREST))


def _of_style(
    pairs: Sequence[tuple[str, str]], evidence: Evidence, language: Language, opinion: Opinion | None
) -> Calibration:
    """A classifier's slope is what it earns on texts that it has not learnt from, which may be 0."""
    examples = _examples(pairs, evidence)
    labels = np.array([example.has_style for example in examples], bool)
    if (count := min(labels.sum(), (~labels).sum())) < FEWEST_EXAMPLES:
        return Calibration()
    classifier, scores = NgramClassifier.fitted(examples, language)
    inputs = np.c_[scores, np.zeros(len(scores))]
    if opinion and min(map(len, evidence.held_out)) >= _FEWEST_HELD_OUT:
        texts = [*evidence.held_out.with_style, *evidence.held_out.without]
        labels = np.arange(len(texts)) < len(evidence.held_out.with_style)
        inputs = np.c_[classifier.scores(texts), opinion(texts)]
    bias, *slopes = fit_logistic(inputs, labels, 1, balanced=True, rising=True).round(4)
    style = bias + inputs @ slopes
    found = Calibration(
        learnt_from="pairs" if len(pairs) >= FEWEST_EXAMPLES else "labels",
        examples=len(pairs) if len(pairs) >= FEWEST_EXAMPLES else count,
        accuracy=round(50 * (np.mean(style[labels] > 0) + np.mean(style[~labels] <= 0)), 1),
        ngrams=classifier.weights,
        bias=bias,
        ngram_slope=slopes[0],
        opinion_slope=slopes[1],
        gap=round(style[labels].mean() - style[~labels].mean(), 4),
    )
    if evidence.unlabelled:  # nothing says how many have the style, so a typical one is taken as undecided
        found.bias = round(bias - np.median(found.style(evidence.unlabelled, language, opinion)), 4)
    return found


def _examples(pairs: Sequence[tuple[str, str]], evidence: Evidence) -> list[Labelled]:
    found = [Labelled(text, bool(side), n) for n, pair in enumerate(pairs) for side, text in enumerate(pair)]
    if len(pairs) < _ENOUGH_PAIRS:
        with_style, without = evidence.sentences
        if len(pairs) + len(without) < FEWEST_EXAMPLES:
            without = evidence.unlabelled
        for has_style, texts in ((True, with_style), (False, without)):
            found += [Labelled(text, has_style, n) for n, text in enumerate(texts[:_MOST_EXAMPLES])]
    return found


def damaged(pairs: Sequence[tuple[str, str]], language: Language) -> list[tuple[str, str]]:
    """Each pair's rewrite made untrue, and garbled."""
    return [
        (untrue(rewrite, pairs[n - 1][1], language), garbled(rewrite, pairs[n - 1][1], language))
        for n, (_, rewrite) in enumerate(pairs)
    ]


def _midpoints(pairs: Sequence[tuple[str, str]], language: Language, score: Scorer) -> tuple[float, float]:
    """People change the meaning on purpose in some styles, and in others write what GPT-2 finds odd."""
    sources, rewrites = zip(*pairs, strict=True)
    people, false, broken = (
        [np.median(log_odds(column)) for column in zip(*score(sources, texts), strict=True)]
        for texts in (rewrites, *zip(*damaged(pairs, language), strict=True))
    )
    return round((people[0] + false[0]) / 2, 4), round((people[1] + broken[1]) / 2, 4)
