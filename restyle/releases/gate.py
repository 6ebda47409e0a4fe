"""Whether a candidate may replace the live model. Both rewrite the same rows for the same judges."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from itertools import compress
from pathlib import Path

import numpy as np
import pyarrow as pa
import torch

from restyle.api import Model, load
from restyle.artifacts import layout
from restyle.artifacts.disk import sha256
from restyle.artifacts.schemas.corpus import Case, read_cases, read_styles
from restyle.config.params import Params
from restyle.config.release import Example
from restyle.corpora.splitting import MOST_TEST_CASES
from restyle.distillation.scoring import scoring
from restyle.errors import RestyleError
from restyle.metrics.calibration import Calibrations
from restyle.metrics.cases import attempt_cases, rewrite_noting_withheld
from restyle.metrics.facts import CALIBRATION, judged_language
from restyle.metrics.judges import Judges
from restyle.metrics.sample import sampled_cases
from restyle.releases.data_loss import lost_styles, lost_styles_reason
from restyle.releases.decision import (
    Scored,
    against_live,
    decide,
    excuse_if_more_honest,
    no_better_than_a_copy,
    too_few_rows,
)
from restyle.releases.readers import workspace_readers
from restyle.releases.records import GATE_CASES, SEEN, GateVerdict
from restyle.releases.seen import unseen
from restyle.rewriting.folder import read_manifest
from restyle.runtime.devices import choose_device
from restyle.text.languages import OTHER
from restyle.text.languages.neutral import Language
from restyle.text.styles import style_among


@scoring(layout.ANSWERS)
def run_gate(params: Params, seen: Path, live: Path | None) -> tuple[GateVerdict, list[Case]]:
    """With the rows for the next gate to use. `seen` lists what the candidate learnt from."""
    name, gate, calibrations = params.release.system, params.release.gate, Calibrations.read()
    candidate, tested, today = (
        layout.MODELS / name,
        Scored.stored(name),
        sampled_cases(params.test_rows_of(name)),
    )
    readers = workspace_readers(params, calibrations, [tested.scores])
    verdict, cases = decide(params, calibrations, readers, tested), [*today.values()]
    torch.set_num_threads(params.threads)
    device, compared = choose_device(params.device), cases
    model = load(candidate, device=str(device))
    if live:
        old = read_manifest(live)
        offered = {style for style in calibrations.targets if style_among(style, old.styles) in old.offered}
        cases = stable_cases(cases, live / GATE_CASES)
        shared = [case for case in cases if case.target in offered]
        compared = held_out_cases(shared, old.styles, [seen, live / SEEN], judged_language(layout.JUDGES))
        if lost := lost_styles(old.offered, model.styles):
            verdict.reasons.append(lost_styles_reason(lost))
        elif len(compared) < gate.min_rows:
            verdict.reasons = verdict.reasons or too_few_rows(gate, len(compared))
        else:
            judges = Judges.load(layout.JUDGES, params.evaluation, params.keeps, device).calibrated(
                calibrations
            )
            ours = _completed(tested, judges, model, compared)
            theirs = _scored(judges, load(live, device=str(device)), compared)
            against_live(gate, readers, verdict, ours.scores, theirs.scores)
            excuse_if_more_honest(readers, verdict, ours, theirs)
        if len(is_new := np.flatnonzero([case.target not in offered for case in today.values()])):
            verdict.reasons += no_better_than_a_copy(gate, readers, tested.of(is_new), " in its new styles")
    verdict.reasons += failed_examples(model, gate.examples)
    files = [sha256(path) for path in (*sorted(layout.JUDGES.rglob("*")), CALIBRATION) if path.is_file()]
    verdict.judges = _hash([files, params.evaluation.model_dump(mode="json")])
    verdict.test_rows = _hash(sorted(compared))
    return verdict, cases


def stable_cases(scored: Sequence[Case], earlier: Path) -> list[Case]:
    """As many rows as were scored today, and first those that the live release was tested on.

    A row's split depends on its text alone, so a test row leaves only if it is deleted, or if its style has
    more than the test set holds. Only in the second case is it kept.
    """
    whole = read_cases()
    by_key = {case[:3]: case for case in whole}
    counts, most = Counter(case.style for case in whole), MOST_TEST_CASES // len(read_styles())
    targets, kept = {case.target for case in whole}, []
    for case in read_cases(earlier) if earlier.exists() else ():
        if today := by_key.get(case[:3]):
            kept.append(today)
        elif counts[case.style] >= most and case.target in targets:
            kept.append(case)
    return [*{case[:3]: case for case in (*kept, *scored)}.values()][: len(scored)]


def held_out_cases(
    cases: Sequence[Case], styles: Sequence[str], seen: Sequence[Path], language: Language = OTHER
) -> list[Case]:
    """Those that neither model learnt from. Today's split alone says nothing of an older model."""
    known = [case for case in cases if all(style_among(name, styles) for name in (case.style, case.target))]
    return list(compress(known, unseen([case.source for case in known], seen, language)))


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


def _completed(stored: Scored, judges: Judges, model: Model, cases: Sequence[Case]) -> Scored:
    """The candidate's scores on these cases. It rewrites only those that have left the test set."""
    columns = (stored.scores[name].to_pylist() for name in ("source", "style", "target"))
    keys = list(zip(*columns, strict=True))
    known = set(keys)
    if missing := [case for case in cases if case[:3] not in known]:
        scores, statuses = _scored(judges, model, missing)
        scores = pa.concat_tables([stored.scores, scores.cast(stored.scores.schema)])
        stored = Scored(scores, [*stored.statuses, *statuses])
    rows = {key: row for row, key in enumerate([*keys, *(case[:3] for case in missing)])}
    return stored.of(np.array([rows[case[:3]] for case in cases]))


def _scored(judges: Judges, model: Model, cases: Sequence[Case]) -> Scored:
    renamed = [case._replace(target=style_among(case.target, model.styles) or "") for case in cases]
    rewrites, withheld = rewrite_noting_withheld(model, renamed, "gate")
    attempts = attempt_cases(model, renamed, rewrites, withheld, "gate")
    scores = judges.score(cases, [rewrite.text for rewrite in rewrites], [each.text for each in attempts])
    return Scored(scores, [rewrite.status for rewrite in rewrites])


def _hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]
