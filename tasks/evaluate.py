"""Score one system's outputs, or with no name the test set itself: its sources and its human rewrites."""

from collections.abc import Sequence

import pyarrow as pa
import torch

from restyle.errors import RestyleError
from restyle.metrics.facts import HUMAN_SCORES, SOURCE_SURPRISALS, SWEPT_SCORES
from restyle.metrics.fluency import Surprisal
from restyle.metrics.judges import Judges
from restyle.runtime.devices import choose_device
from restyle.storage.parquet import read_table, write_table
from restyle.workspace import layout
from restyle.workspace.params import Params
from restyle.workspace.schemas.corpus import Case, read_cases
from restyle.workspace.schemas.outputs import OUTPUTS, SWEEP
from restyle.workspace.schemas.scores import SCORES, SURPRISALS, SWEEP_SCORES


def run(params: Params, name: str | None = None) -> None:
    torch.set_num_threads(params.threads)
    judges = Judges.load(layout.JUDGES, params.evaluation, choose_device(params.device))
    cases = read_cases()
    if name is None:
        score_cases(judges, cases)
        return
    for row in read_table(SOURCE_SURPRISALS, SURPRISALS).to_pylist():
        judges.fluency.known[row["text"]] = Surprisal(row["nats"], row["tokens"])
    score_outputs(judges, cases, name)
    if name not in params.external:
        score_sweep(judges, cases, name)


def score_cases(judges: Judges, cases: Sequence[Case]) -> None:
    """Each case's first reference against its others, and their fluency and the sources' for all systems."""
    judges.fluency.surprisals([case.source for case in cases])
    rewritten = {row: case for row, case in enumerate(cases) if case.references}
    others = [case._replace(references=case.references[1:]) for case in rewritten.values()]
    scores = judges.score(others, [case.references[0] for case in rewritten.values()])
    write_table(HUMAN_SCORES, SCORES, scores.set_column(0, "case", pa.array(list(rewritten), pa.int32())))
    known = [{"text": text, **surprisal._asdict()} for text, surprisal in judges.fluency.known.items()]
    write_table(SOURCE_SURPRISALS, SURPRISALS, known)


def score_outputs(judges: Judges, cases: Sequence[Case], name: str) -> None:
    path = layout.OUTPUTS / f"{name}.parquet"
    rows = read_table(path, OUTPUTS).to_pylist()
    if [(row["source"], row["target"]) for row in rows] != [(case.source, case.target) for case in cases]:
        raise RestyleError(f"{path} is not of today's test set: bring it up to date with `restyle run`")
    scores = judges.score(cases, [row["output"] or "" for row in rows])
    write_table(layout.SCORES / f"{name}.parquet", SCORES, scores)


def score_sweep(judges: Judges, cases: Sequence[Case], name: str) -> None:
    sweep = read_table(layout.SWEEPS / f"{name}.parquet", SWEEP).to_pydict()
    by_key = {(case.source, case.target): case for case in cases}
    swept = [by_key[key] for key in zip(sweep["source"], sweep["target"], strict=True)]
    scores = judges.score_sweep(swept, sweep["output"], sweep["strength"])
    write_table(SWEPT_SCORES / f"{name}.parquet", SWEEP_SCORES, scores)
