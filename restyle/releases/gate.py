"""Whether a candidate may replace the live model. Both rewrite the same rows for the same judges."""

from collections.abc import Sequence
from itertools import compress
from pathlib import Path

import pyarrow as pa
import torch

from restyle.api import load
from restyle.metrics.bootstrap import paired_test
from restyle.metrics.facts import judge_facts
from restyle.metrics.judges import Judges
from restyle.metrics.summary import flags, summarise
from restyle.releases.records import Verdict
from restyle.releases.seen import unseen
from restyle.releases.settings import GateConfig
from restyle.releases.store import SEEN
from restyle.rewriting.cases import rewrite_cases
from restyle.rewriting.folder import read_manifest
from restyle.runtime.devices import choose_device
from restyle.workspace import layout
from restyle.workspace.params import Params
from restyle.workspace.schemas.corpus import Case, read_cases


def examine(params: Params, candidate: Path, seen: Path, live: Path | None) -> Verdict:
    """`seen` lists what the candidate learnt from; a release carries its own such list."""
    styles = read_manifest(live or candidate).styles
    cases = held_out_cases(styles, [seen, live / SEEN] if live else [seen])
    accuracy, gate = judge_facts(layout.JUDGES)["dev_accuracy"], params.release.gate
    lost = [style for style in styles if style not in read_manifest(candidate).styles]
    if reasons := reasons_not_to_compare(gate, accuracy, len(cases), lost):
        return Verdict(reasons=reasons, rows=len(cases), judge_accuracy=accuracy)

    torch.set_num_threads(params.threads)
    device = choose_device(params.device)
    judges = Judges.load(layout.JUDGES, params.evaluation, device)
    new = judges.score(cases, _outputs(candidate, cases, device))
    old = judges.score(cases, _outputs(live, cases, device)) if live else None
    return compare(gate, accuracy, new, old)


def held_out_cases(styles: Sequence[str], seen: Sequence[Path]) -> list[Case]:
    """Test rows that neither model learnt from. Today's split alone cannot vouch for an older model."""
    cases = [case for case in read_cases() if case.style in styles and case.target in styles]
    return list(compress(cases, unseen([case.source for case in cases], seen)))


def reasons_not_to_compare(gate: GateConfig, accuracy: float, rows: int, lost: Sequence[str]) -> list[str]:
    reasons = []
    if accuracy < gate.min_judge_accuracy:
        reasons.append(
            f"the judge is weak: it gets {accuracy:.1f}% of held-out sentences right, and "
            f"release.gate.min_judge_accuracy is {gate.min_judge_accuracy:g}. Check the labels"
        )
    if lost:
        reasons.append(f"the candidate lacks styles that the live model offers: {', '.join(lost)}")
    elif rows < gate.min_rows:
        reasons.append(
            f"only {rows} test rows were never trained on, and release.gate.min_rows is {gate.min_rows}"
        )
    return reasons


def compare(gate: GateConfig, accuracy: float, new: pa.Table, old: pa.Table | None) -> Verdict:
    reasons = [f"the candidate {flag}" for flag in flags(new)]
    verdict = Verdict(reasons=reasons, rows=len(new), judge_accuracy=accuracy, candidate=summarise(new))
    if old is not None:
        test = paired_test(new, old)
        verdict.live, verdict.p = summarise(old), test.p
        if test.difference < 0 and test.p < gate.significance:
            verdict.reasons.append(
                f"the candidate is worse: its joint score is {-test.difference:.1f} points below the live "
                f"model's (p = {test.p:.3f})"
            )
    return verdict


def _outputs(folder: Path, cases: Sequence[Case], device: torch.device) -> list[str]:
    model = load(folder, device=str(device))
    return [rewrite.text for rewrite in rewrite_cases(model, cases, f"gate, {folder}")]
