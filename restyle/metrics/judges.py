"""All the judges together: from cases and their rewrites to a table of scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
import torch

from restyle.artifacts.schemas.corpus import Case
from restyle.artifacts.schemas.scores import PAPER_SCORES, PASS, SCORES, SWEEP_SCORES
from restyle.metrics import bleu, chrf, facts, joint
from restyle.metrics.acceptance import Acceptance
from restyle.metrics.calibration import Calibration, Calibrations, Opinion, log_odds
from restyle.metrics.extra import load_extra_judge
from restyle.metrics.few_examples import ExampleJudge
from restyle.metrics.perplexity import NgramModel
from restyle.metrics.pretrained import PretrainedJudges
from restyle.metrics.recalibration import Item
from restyle.metrics.settings import EvaluationConfig, Keeps
from restyle.metrics.style import StyleJudge, TransformerJudge
from restyle.metrics.surprisal import Surprisals
from restyle.styles.terms import Terms
from restyle.text.languages import ENGLISH
from restyle.text.languages.neutral import Language
from restyle.text.wording import Wording


class Judgement(NamedTuple):
    probability: float
    accurate: bool
    styled: bool


@dataclass(frozen=True)
class Judges:
    styles: Sequence[str]
    style: StyleJudge | None  # None where there is no example of a style
    extras: Mapping[str, StyleJudge]
    ngrams: Mapping[str, NgramModel]
    style_words: joint.StyleWords
    surprisals: Surprisals  # for the joint score
    pretrained: PretrainedJudges
    language: Language
    calibrations: Calibrations = field(default_factory=Calibrations)

    @classmethod
    def load(cls, folder: Path, config: EvaluationConfig, keeps: Keeps, device: torch.device) -> Self:
        metadata, language = facts.judge_facts(folder), facts.judged_language(folder)
        styles, cased = metadata["styles"], metadata.get("cased", False)
        style: StyleJudge | None = None
        if metadata["stand_in"] == facts.BY_EXAMPLES:
            style = ExampleJudge.load(folder / facts.STYLE, device)
        elif not metadata["stand_in"]:
            style = TransformerJudge.load(str(folder / facts.STYLE), styles, device, cased=cased)
        return cls(
            styles,
            style,
            {
                name: load_extra_judge(folder / facts.EXTRA / name, extra, styles, device, cased=cased)
                for name, extra in config.extra_judges.items()
            },
            {style: NgramModel(folder / facts.NGRAM / facts.arpa_name(n)) for n, style in enumerate(styles)},
            joint.StyleWords.read(folder / facts.NGRAM / facts.COUNTS),
            Surprisals(config.fluency_model, device, bfloat16=True),
            PretrainedJudges(config.models, keeps, device, english=language is ENGLISH),
            language,
        )

    def calibrated(self, calibrations: Calibrations) -> Self:
        return replace(self, calibrations=calibrations)

    def chances(self, items: Sequence[Item]) -> list[float]:
        """That a reader accepts each rewrite."""
        found, guide = np.zeros(len(items)), self.calibrations.guide
        for target in dict.fromkeys(item.target for item in items):
            rows = [row for row, item in enumerate(items) if item.target == target]
            calibration = self.calibrations.targets.get(target, Calibration())
            terms = Terms(guide.terms, guide.keep, self.language) if guide and guide.name == target else None
            judge = Acceptance(calibration, self.language, self.pretrained.score, self.opinion(target), terms)
            found[rows] = judge.chances(
                [items[row].source for row in rows], [items[row].output for row in rows]
            )
        return found.round(4).tolist()

    def opinion(self, target: str) -> Opinion | None:
        """A stand-in has learnt from every example, so nothing is left on which it could earn a say."""
        return partial(self._log_odds_of, target) if isinstance(self.style, TransformerJudge) else None

    def paper_scores(self, cases: Sequence[Case], texts: Sequence[str]) -> pa.Table:
        """A row of PAPER_SCORES for each case. It is quick, and loads none of the pretrained judges."""
        judgements, treebank = self._judge_style(self.style, cases, texts), self.language.treebank
        rows = [
            {
                **judgement._asdict(),
                **self.ngrams[case.target].score(treebank(text))._asdict(),
                **_bleu_statistics(case, text, self.language),
            }
            for case, text, judgement in zip(cases, texts, judgements, strict=True)
        ]
        return pa.Table.from_pylist(rows, PAPER_SCORES)

    def score(
        self, cases: Sequence[Case], outputs: Sequence[str], attempts: Sequence[str] | None = None
    ) -> pa.Table:
        """A row of SCORES for each case. Without `attempts`, every measure is of the outputs."""
        attempts = outputs if attempts is None else attempts
        if not len(cases) == len(outputs) == len(attempts):
            raise ValueError(f"{len(outputs)} outputs and {len(attempts)} attempts for {len(cases)} cases")
        of_attempts = self.paper_scores(cases, attempts).to_pylist()
        differing = [row for row, output in enumerate(outputs) if output != attempts[row]]
        again = self.paper_scores([cases[row] for row in differing], [outputs[row] for row in differing])
        of_outputs = dict(enumerate(of_attempts)) | dict(zip(differing, again.to_pylist(), strict=True))
        opinions = [self._opinions(name, cases, outputs, attempts) for name in self.extras]
        sources = [case.source for case in cases]
        fluents, pretrained = self.fluent(sources, outputs), self.pretrained.score(sources, outputs)
        of_attempt, of_source = (
            self.chances(
                [Item(case.source, case.target, text) for case, text in zip(cases, texts, strict=True)]
            )
            for texts in (attempts, sources)
        )
        treebank = self.language.treebank
        rows = []
        for row, (case, output) in enumerate(zip(cases, outputs, strict=True)):
            fluent, kept = fluents[row], self._is_kept(case, output)
            styled, (meaning, fluency) = of_outputs[row]["styled"], pretrained[row]
            rows.append(
                {
                    "case": row,
                    **case._asdict(),
                    "output": output,
                    "attempt": attempts[row],
                    **of_attempts[row],
                    "chrf": chrf.statistics(attempts[row], case.references),
                    "checked_accurate": of_outputs[row]["accurate"],
                    "styled": styled,
                    "meaning": meaning,
                    "fluency": fluency,
                    "usable": styled and meaning >= PASS and (fluency is None or fluency >= PASS),
                    "acceptable": of_attempt[row],
                    "source_acceptable": of_source[row],
                    "fluent": fluent,
                    "kept": kept,
                    "joint": styled and fluent and kept,
                    "copied": treebank(output) == treebank(case.source),
                    "opinions": [judged[row] for judged in opinions],
                }
            )
        return pa.Table.from_pylist(rows, SCORES)

    def fluent(self, sources: Sequence[str], outputs: Sequence[str]) -> list[bool]:
        """The joint score's test. Its model knows only English, so elsewhere any text passes."""
        if self.language is not ENGLISH:
            return [bool(output.strip()) for output in outputs]
        totals = [surprisal.total for surprisal in self.surprisals.of([*sources, *outputs])]
        return list(map(joint.is_fluent, totals[: len(sources)], totals[len(sources) :]))

    def score_sweep(
        self, cases: Sequence[Case], attempts: Sequence[str], strengths: Sequence[float]
    ) -> pa.Table:
        """A row of SWEEP_SCORES for each case."""
        scores = self.paper_scores(cases, attempts)
        return scores.append_column("strength", pa.array(strengths, pa.float64())).select(SWEEP_SCORES.names)

    def _opinions(
        self, name: str, cases: Sequence[Case], outputs: Sequence[str], attempts: Sequence[str]
    ) -> list[dict[str, Any]]:
        judged = self._judge_style(self.extras[name], [*cases, *cases], [*outputs, *attempts])
        return [
            {"judge": name, "accurate": of_attempt.accurate, "styled": of_output.styled}
            for of_output, of_attempt in zip(judged[: len(cases)], judged[len(cases) :], strict=True)
        ]

    def _judge_style(
        self, judge: StyleJudge | None, cases: Sequence[Case], outputs: Sequence[str]
    ) -> list[Judgement]:
        if judge is None:
            treebank = self.language.treebank
            changed = (
                treebank(output) not in ("", treebank(case.source))
                for case, output in zip(cases, outputs, strict=True)
            )
            return [Judgement(float(is_changed), is_changed, is_changed) for is_changed in changed]
        sentences, probabilities = self._with_clauses(judge, outputs)
        judgements = []
        for case, sentence in zip(cases, sentences, strict=True):
            source, target = self.styles.index(case.style), self.styles.index(case.target)
            # An empty output is in no style.
            accurate = bool(sentence.words) and int(probabilities[sentence].argmax()) == target
            styled = joint.is_styled(
                accurate, (probabilities[clause][source] for clause in joint.clauses(sentence))
            )
            judgements.append(Judgement(float(probabilities[sentence][target]), accurate, styled))
        return judgements

    def _log_odds_of(self, target: str, texts: Sequence[str]) -> np.ndarray:
        """A clause that surely lacks the style counts against the whole, as in the joint score."""
        assert self.style is not None
        sentences, probabilities = self._with_clauses(self.style, texts)
        column, leeway = self.styles.index(target), log_odds([joint.CLAUSE_CERTAINTY])[0]
        odds = (log_odds([probabilities[part][column] for part in (s, *joint.clauses(s))]) for s in sentences)
        return np.array([min([whole, *(clause + leeway for clause in clauses)]) for whole, *clauses in odds])

    def _with_clauses(
        self, judge: StyleJudge, texts: Sequence[str]
    ) -> tuple[list[Wording], dict[Wording, np.ndarray]]:
        """The texts' wordings, and the judge's probabilities for those and for their clauses."""
        sentences = [Wording.of(text, self.language.tokenize(text)) for text in texts]
        distinct = list(dict.fromkeys(part for whole in sentences for part in (whole, *joint.clauses(whole))))
        return sentences, dict(zip(distinct, judge.probabilities(distinct), strict=True)) if distinct else {}

    def _is_kept(self, case: Case, output: str) -> bool:
        source, written, *references = (
            tuple(self.language.treebank(text).split()) for text in (case.source, output, *case.references)
        )
        neutral = self.style_words.neutral(source, case.style, case.target)
        return joint.is_kept(source, written, references, neutral)


def _bleu_statistics(case: Case, output: str, language: Language) -> dict[str, Any]:
    treebank = language.treebank
    written, references = treebank(output), [treebank(reference) for reference in case.references]
    return {
        "self_bleu": bleu.statistics(written, [treebank(case.source)]),
        "ref_bleu": bleu.statistics(written, references[:1]),
        "multi_bleu": bleu.statistics(written, references),
    }
