"""Whether a candidate may replace the live model. Both rewrite the same rows for the same judges."""

import hashlib
import json
from collections.abc import Sequence
from itertools import compress
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import torch

from restyle.api import Model, load
from restyle.artifacts import layout
from restyle.artifacts.disk import sha256
from restyle.artifacts.schemas.corpus import Case, read_cases
from restyle.config.params import Params
from restyle.config.release import Example, GateConfig
from restyle.distillation.scoring import scoring
from restyle.errors import RestyleError
from restyle.metrics.bootstrap import Comparison, paired_test
from restyle.metrics.cases import attempt_cases, rewrite_cases, rewrite_noting_withheld
from restyle.metrics.facts import advice_on_weak_judge, judge_facts, judged_language
from restyle.metrics.judges import Judges
from restyle.metrics.summary import flags, summarise
from restyle.releases.data_loss import lost_styles, lost_styles_reason
from restyle.releases.records import SEEN, GateVerdict
from restyle.releases.seen import unseen
from restyle.results import Rewrite
from restyle.rewriting.folder import read_manifest
from restyle.runtime.devices import choose_device
from restyle.text.languages import ENGLISH, OTHER
from restyle.text.languages.neutral import Language
from restyle.text.styles import style_among


@scoring(layout.ANSWERS)
def run_gate(params: Params, candidate: Path, seen: Path, live: Path | None) -> GateVerdict:
    """`seen` lists what the candidate learnt from; a release carries its own such list."""
    new, old = read_manifest(candidate), read_manifest(live or candidate)
    language = judged_language(layout.JUDGES)
    cases = held_out_cases(old.styles, [seen, live / SEEN] if live else [seen], language)
    accuracy, gate = judge_facts(layout.JUDGES)["dev_accuracy"], params.release.gate
    advice = advice_on_weak_judge(params.preset, english=language is ENGLISH)
    if reasons := reasons_not_to_compare(
        gate, accuracy, len(cases), lost_styles(old.offered, new.styles), advice
    ):
        return GateVerdict(reasons=reasons, rows=len(cases), judge_accuracy=accuracy)

    torch.set_num_threads(params.threads)
    device = choose_device(params.device)
    judges = Judges.load(layout.JUDGES, params.evaluation, params.keeps, device)
    model = load(candidate, device=str(device))
    served, withheld = rewrite_noting_withheld(model, cases, "gate")
    copies = judges.score(cases, [case.source for case in cases])
    is_shared = np.array(
        [live is not None and style_among(case.target, old.styles) in old.offered for case in cases]
    )
    against_copy = [] if is_shared.all() else [~is_shared]  # the directions that are new
    if live and (shared := list(compress(cases, is_shared))):
        renamed = [case._replace(target=style_among(case.target, old.styles) or "") for case in shared]
        old_rewrites = rewrite_cases(load(live, device=str(device)), renamed, "gate")
        new_rewrites = list(compress(served, is_shared))
        new_scores, attempted = judges.score(shared, _texts(new_rewrites)), None
        if not (old.checking and old.checking["leave_alone"]):  # restraint must not count as a fall
            attempts = attempt_cases(model, shared, new_rewrites, list(compress(withheld, is_shared)), "gate")
            attempted = judges.score(shared, attempts)
        verdict = compare(gate, accuracy, new_scores, judges.score(shared, _texts(old_rewrites)), attempted)
        old_accepted = judges.score(shared, _accepted(old_rewrites))
        if not no_better_than_a_copy(gate, old_accepted, copies.filter(is_shared)):
            against_copy.append(is_shared)
    else:
        verdict = compare(gate, accuracy, judges.score(cases, _texts(served)), None)
    accepted = judges.score(cases, _accepted(served))
    for rows in against_copy:
        verdict.reasons += no_better_than_a_copy(gate, accepted.filter(rows), copies.filter(rows))
    verdict.reasons += failed_examples(model, gate.examples)
    judges_files = [sha256(path) for path in sorted(layout.JUDGES.rglob("*")) if path.is_file()]
    verdict.judges = _hash([judges_files, params.evaluation.model_dump(mode="json")])
    verdict.test_rows = _hash(sorted(list(compress(cases, is_shared)) or cases))
    return verdict


def held_out_cases(styles: Sequence[str], seen: Sequence[Path], language: Language = OTHER) -> list[Case]:
    """Test rows that neither model learnt from. Today's split alone says nothing of an older model."""
    cases = [
        case for case in read_cases() if all(style_among(name, styles) for name in (case.style, case.target))
    ]
    return list(compress(cases, unseen([case.source for case in cases], seen, language)))


def reasons_not_to_compare(
    gate: GateConfig, accuracy: float | None, rows: int, lost: Sequence[str], advice: str
) -> list[str]:
    reasons = []
    if accuracy is None and gate.min_judge_accuracy:
        reasons.append(
            "there are too few examples to judge style by. Add ten rows of each style, or set "
            "release.gate.min_judge_accuracy to 0 to go by meaning and fluency alone"
        )
    elif accuracy is not None and accuracy < gate.min_judge_accuracy:
        reasons.append(
            f"the judge is weak: it gets {accuracy:.1f}% of held-out sentences right, and "
            f"release.gate.min_judge_accuracy is {gate.min_judge_accuracy:g}. {advice}"
        )
    if lost:
        reasons.append(lost_styles_reason(lost))
    elif rows < gate.min_rows:
        reasons.append(
            f"only {rows} test rows were never trained on, and release.gate.min_rows is {gate.min_rows}"
        )
    return reasons


def compare(
    gate: GateConfig,
    accuracy: float | None,
    served: pa.Table,
    old: pa.Table | None,
    attempted: pa.Table | None = None,
) -> GateVerdict:
    """The candidate's attempts, if given, are what is compared. Its flags always go by what a user gets."""
    reasons = [f"the candidate {flag}" for flag in flags(served)]
    new = served if attempted is None else attempted
    verdict = GateVerdict(reasons=reasons, rows=len(new), judge_accuracy=accuracy, candidate=summarise(new))
    if old is not None:
        test = paired_test(new, old)
        verdict.live, verdict.p = summarise(old), test.p
        if test.difference < 0 and test.p < gate.significance:
            verdict.reasons.append(f"the candidate is worse: {_fall(test)}")
        else:
            verdict.reasons += _fallen_directions(gate, new, old)
    return verdict


def no_better_than_a_copy(gate: GateConfig, accepted: pa.Table, copies: pa.Table) -> list[str]:
    """In `accepted`, a rewrite that the model calls failed stands as its source."""
    test = paired_test(accepted, copies)
    if test.difference > 0 and test.p < gate.significance:
        return []
    return [
        f"the candidate does not clearly beat a copy of the input: the rewrites that it does not call failed "
        f"change `usable` by {test.difference:+.1f} points (p = {test.p:.3f})"
    ]


def failed_examples(model: Model, examples: Sequence[Example]) -> list[str]:
    reasons = []
    for number, example in enumerate(examples, 1):
        try:
            text = model.transfer(example.text, example.to).text.casefold()
        except RestyleError as error:
            faults = [str(error)]
        else:
            faults = [f"its rewrite lacks {part!r}" for part in example.has if part.casefold() not in text]
            faults += [f"its rewrite has {part!r}" for part in example.lacks if part.casefold() in text]
        reasons += [f"example {number} of release.gate.examples fails: {fault}" for fault in faults[:1]]
    return reasons


def _fallen_directions(gate: GateConfig, new: pa.Table, old: pa.Table) -> list[str]:
    """A gain one way can hide a loss another way. The tests share the significance (Bonferroni)."""
    directions = sorted(set(zip(new["style"].to_pylist(), new["target"].to_pylist(), strict=True)))
    reasons = []
    for style, target in directions:
        rows = (pc.field("style") == style) & (pc.field("target") == target)
        test = paired_test(new.filter(rows), old.filter(rows), resamples=max(1000, 200 * len(directions)))
        if test.difference < 0 and test.p < gate.significance / len(directions):
            reasons.append(f"the candidate is worse from {style} to {target}: {_fall(test)}")
    return reasons


def _hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def _fall(test: Comparison) -> str:
    return f"`usable` is {-test.difference:.1f} points below the live model's (p = {test.p:.3f})"


def _texts(rewrites: Sequence[Rewrite]) -> list[str]:
    return [rewrite.text for rewrite in rewrites]


def _accepted(rewrites: Sequence[Rewrite]) -> list[str]:
    return [rewrite.source if rewrite.status == "failed" else rewrite.text for rewrite in rewrites]
