"""Whether to ship a model, by its scores and the verdicts. The gate and the report both ask this."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from restyle.artifacts import layout
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.outputs import OUTPUTS
from restyle.artifacts.schemas.scores import SCORES
from restyle.config.params import Params
from restyle.config.release import GateConfig
from restyle.metrics.bootstrap import Comparison, compare, interval, resampling_weights
from restyle.metrics.calibration import Calibrations
from restyle.metrics.facts import advice_on_weak_judge, judge_facts, judged_language
from restyle.metrics.recalibration import ENOUGH_VERDICTS, FEWEST_VERDICTS, Chances, Readers
from restyle.metrics.summary import flags, summarise
from restyle.releases.records import GateVerdict, Scores
from restyle.text.languages import ENGLISH

_NEGLIGIBLE = 2.0  # points; judges can be sure of a difference that no reader would notice
_NOTICEABLE = 10.0  # points
_LIKE_A_COPY = "the candidate does not clearly beat a copy of the input"
_FOR_MORE = "add rows, or give verdicts with `restyle ratings review`"


class Scored(NamedTuple):
    """A model's rewrites of some test rows."""

    scores: pa.Table
    statuses: Sequence[str]

    @classmethod
    def stored(cls, name: str) -> "Scored":
        outputs = read_table(layout.OUTPUTS / f"{name}.parquet", OUTPUTS)
        return cls(read_table(layout.SCORES / f"{name}.parquet", SCORES), outputs["status"].to_pylist())

    def of(self, rows: np.ndarray) -> "Scored":
        return Scored(self.scores.take(rows), [self.statuses[row] for row in rows])

    @property
    def is_vouched_for(self) -> np.ndarray:
        return np.array([status != "failed" for status in self.statuses])

    @property
    def is_edited(self) -> np.ndarray:
        return pc.not_equal(self.scores["output"], self.scores["source"]).to_numpy()


def decide(params: Params, calibrations: Calibrations, readers: Readers, candidate: Scored) -> GateVerdict:
    """By all that needs no model to be run. The gate may add reasons, and drops only `is_excusable` ones."""
    gate, scores, accuracy = params.release.gate, candidate.scores, judge_facts(layout.JUDGES)["dev_accuracy"]
    verdict = GateVerdict(
        reasons=[],
        rows=len(scores),
        judge_accuracy=accuracy,
        candidate=measured(readers, scores),
        copied=float(_draws(readers, readers.of_sources(scores))[0]),
        verdicts=len(readers),
        model_labelled=readers.model_labelled,
    )
    if not calibrations.has_pairs and len(readers) < ENOUGH_VERDICTS:  # the style judge is then all there is
        verdict.reasons += weak_judge(
            gate,
            accuracy,
            advice_on_weak_judge(params.preset, english=judged_language(layout.JUDGES) is ENGLISH),
        )
    verdict.reasons += too_few_rows(gate, len(scores))
    if not verdict.reasons:
        verdict.reasons += [f"the candidate {flag}" for flag in flags(scores)]
        verdict.reasons += no_better_than_a_copy(gate, readers, candidate)
    return verdict


def measured(readers: Readers, scores: pa.Table) -> Scores:
    draws = _draws(readers, readers.of_attempts(scores))
    low, high = interval(draws)
    return summarise(scores) | {"acceptable": float(draws[0]), "acceptable_low": low, "acceptable_high": high}


def weak_judge(gate: GateConfig, accuracy: float | None, advice: str) -> list[str]:
    verdicts = f"give {ENOUGH_VERDICTS} verdicts with `restyle ratings review`"
    if accuracy is None and gate.min_judge_accuracy:
        return [f"there are too few examples to judge style by. Add ten rows of each style, or {verdicts}"]
    if accuracy is not None and accuracy < gate.min_judge_accuracy:
        return [
            f"the judge is weak: it gets {accuracy:.1f}% of held-out sentences right, and "
            f"release.gate.min_judge_accuracy is {gate.min_judge_accuracy:g}. {advice}, or {verdicts}"
        ]
    return []


def too_few_rows(gate: GateConfig, rows: int) -> list[str]:
    reason = f"only {rows} test rows were never trained on, which is too few to tell"
    return [f"{reason} (release.gate.min_rows is {gate.min_rows})"] if rows < gate.min_rows else []


def no_better_than_a_copy(
    gate: GateConfig, readers: Readers, candidate: Scored, where: str = ""
) -> list[str]:
    """By what the model vouches for: any other rewrite stands as its source."""
    scores = candidate.scores
    attempts, sources = readers.of_attempts(scores), readers.of_sources(scores)
    is_given = candidate.is_vouched_for & candidate.is_edited
    weights = resampling_weights(len(scores), readers.resamples, readers.seed)
    gains = attempts.each_draw() - sources.each_draw()
    test = compare(100 * (weights * is_given * gains).mean(1), np.zeros(len(weights)))
    if test.difference > _NEGLIGIBLE and _is_significant(readers, test, gate.significance):
        return []
    reason = (
        f"{_LIKE_A_COPY}{where}: the rewrites that it does not call failed change the acceptable share by "
        f"{_points(test)}"
    )
    return [reason + f". {_too_few(readers, len(scores))}: {_FOR_MORE}" * (test.difference > _NEGLIGIBLE)]


def against_live(
    gate: GateConfig, readers: Readers, verdict: GateVerdict, new: pa.Table, old: pa.Table
) -> None:
    """Add to the verdict what the two models' scores on the same rows say."""
    chances = readers.of_attempts(new), readers.of_attempts(old)
    test = compare(*(_draws(readers, each) for each in chances))
    verdict.rows, verdict.p = len(new), test.p
    verdict.candidate, verdict.live = measured(readers, new), measured(readers, old)
    verdict.copied = float(_draws(readers, readers.of_sources(new))[0])
    if _is_worse(readers, test, gate.significance):
        verdict.reasons.append(f"the candidate is worse: {_fall(test)}")
        return
    # A gain one way can hide a loss another way. The tests share the significance (Bonferroni).
    pairs = list(zip(new["style"].to_pylist(), new["target"].to_pylist(), strict=True))
    for style, target in (directions := sorted(set(pairs))):
        rows = np.array([pair == (style, target) for pair in pairs])
        within = compare(*(_draws(readers, each.of(rows)) for each in chances))
        if _is_worse(readers, within, gate.significance / len(directions)):
            verdict.reasons.append(f"the candidate is worse from {style} to {target}: {_fall(within)}")
    if test.low < -_NOTICEABLE:
        verdict.notes.append(
            f"{_too_few(readers, len(new))} whether it is worse than the live model: the difference is "
            f"{_points(test)}. To know, {_FOR_MORE}."
        )


def is_excusable(verdict: GateVerdict) -> bool:
    """Whether its one fault is that it vouches for too little, which may be what verdicts have taught it."""
    is_all = len(verdict.reasons) == 1 and verdict.reasons[0].startswith(f"{_LIKE_A_COPY}:")
    return is_all and verdict.verdicts >= FEWEST_VERDICTS


def reasons_today(recorded: GateVerdict, today: GateVerdict) -> str:
    """Why a release would now be refused, if it would: readers may have given verdicts since."""
    if not today.reasons or (recorded.for_honesty and is_excusable(today)):
        return ""
    return f"today it would be refused, since {'; '.join(today.reasons)}"


def excuse_if_more_honest(readers: Readers, verdict: GateVerdict, new: Scored, old: Scored) -> None:
    """After `against_live`. A refusal would keep a model that writes no better, and misleads its users."""
    if not is_excusable(verdict) or verdict.notes:
        return
    ours, theirs = _right_statuses(readers, new), _right_statuses(readers, old)
    if ours - theirs > _NEGLIGIBLE:
        verdict.reasons, verdict.for_honesty = [], True
        verdict.notes.append(
            f"It vouches for too little to beat a copy of the input, but its status is right on {ours:.0f}% "
            f"of the rows, and that of the model before it on {theirs:.0f}%."
        )


def _right_statuses(readers: Readers, scored: Scored) -> float:
    """The per cent of outputs that are vouched for and accepted, or failed and rejected."""
    attempts, sources = readers.of_attempts(scored.scores), readers.of_sources(scored.scores)
    accepted = np.where(scored.is_edited, attempts.values, sources.values)
    return 100 * float(np.where(scored.is_vouched_for, accepted, 1 - accepted).mean())


def _draws(readers: Readers, chances: Chances) -> np.ndarray:
    return chances.draws(resampling_weights(len(chances.prior), readers.resamples, readers.seed))


def _is_significant(readers: Readers, test: Comparison, significance: float) -> bool:
    """The least p that the resamples can give counts too, or a strict level would turn the test off."""
    return test.p < significance or test.p <= 2 / (readers.resamples + 1)


def _is_worse(readers: Readers, test: Comparison, significance: float) -> bool:
    return test.difference < -_NEGLIGIBLE and _is_significant(readers, test, significance)


def _fall(test: Comparison) -> str:
    return f"its acceptable share is {-test.difference:.1f} points below the live model's (p = {test.p:.3f})"


def _points(test: Comparison) -> str:
    return f"{test.difference:+.1f} points (95% interval {test.low:+.1f} to {test.high:+.1f})"


def _too_few(readers: Readers, rows: int) -> str:
    return f"{rows:,} rows and {len(readers) or 'no'} verdict{'s' * (len(readers) != 1)} are too few to tell"
