"""Score one system's outputs, or with no name the test set itself: its sources and its human rewrites."""

from collections.abc import Sequence

import pyarrow as pa
import torch

from restyle.artifacts import layout
from restyle.artifacts.parquet import read_table, write_table
from restyle.artifacts.schemas.corpus import Case, read_cases
from restyle.artifacts.schemas.outputs import SWEEP, attempts_of, read_outputs_of
from restyle.artifacts.schemas.scores import SCORES, SURPRISALS, SWEEP_SCORES, TOKEN_VECTORS
from restyle.config.params import Params
from restyle.metrics.facts import HUMAN_SCORES, SOURCE_SURPRISALS, SOURCE_VECTORS, SWEPT_SCORES
from restyle.metrics.judges import Judges
from restyle.metrics.surprisal import Surprisal, Surprisals
from restyle.runtime.devices import choose_device, repeatable
from restyle.tasks.costs import record_cost


def run(params: Params, name: str | None = None) -> None:
    torch.set_num_threads(params.threads)
    judges = Judges.load(
        layout.JUDGES, params.evaluation, params.keeps, repeatable(choose_device(params.device))
    )
    cases = read_cases()
    if name is None:
        score_cases(judges, cases)
        record_cost("evaluate-cases")
        return
    _load_caches(judges)
    score_outputs(judges, cases, name)
    if name not in params.external:
        score_sweep(judges, cases, name)


def score_cases(judges: Judges, cases: Sequence[Case]) -> None:
    """Each case's first reference against its others, and what every system's scores need of the sources."""
    sources = [case.source for case in cases]
    judges.fluent(sources, sources)
    judges.pretrained.score(sources, sources)
    judges.pretrained.meaning.embed(sources)
    _save_caches(judges)
    rewritten = {row: case for row, case in enumerate(cases) if case.references}
    others = [case._replace(references=case.references[1:]) for case in rewritten.values()]
    scores = judges.score(others, [case.references[0] for case in rewritten.values()])
    write_table(HUMAN_SCORES, SCORES, scores.set_column(0, "case", pa.array(list(rewritten), pa.int32())))


def score_outputs(judges: Judges, cases: Sequence[Case], name: str) -> None:
    outputs = read_outputs_of(name, cases)
    rows = outputs.to_pylist()
    scores = judges.score(cases, [row["output"] or "" for row in rows], attempts_of(outputs))
    write_table(layout.SCORES / f"{name}.parquet", SCORES, scores)


def score_sweep(judges: Judges, cases: Sequence[Case], name: str) -> None:
    sweep = read_table(layout.SWEEPS / f"{name}.parquet", SWEEP).to_pydict()
    by_key = {(case.source, case.target): case for case in cases}
    swept = [by_key[key] for key in zip(sweep["source"], sweep["target"], strict=True)]
    scores = judges.score_sweep(swept, sweep["output"], sweep["strength"])
    write_table(SWEPT_SCORES / f"{name}.parquet", SWEEP_SCORES, scores)


def _save_caches(judges: Judges) -> None:
    surprisals = [
        {"judge": name, "text": text, **surprisal._asdict()}
        for name, model in _language_models(judges).items()
        for text, surprisal in model.cache.items()
    ]
    write_table(SOURCE_SURPRISALS, SURPRISALS, surprisals)
    vectors = [
        {"text": text, "tokens": len(tokens), "vectors": tokens.numpy().tobytes()}
        for text, tokens in judges.pretrained.meaning.vector_cache.items()
    ]
    write_table(SOURCE_VECTORS, TOKEN_VECTORS, vectors)


def _load_caches(judges: Judges) -> None:
    for row in read_table(SOURCE_SURPRISALS, SURPRISALS).to_pylist():
        _language_models(judges)[row["judge"]].cache[row["text"]] = Surprisal(row["ids"], row["nats"])
    for row in read_table(SOURCE_VECTORS, TOKEN_VECTORS).to_pylist():
        vectors = torch.frombuffer(bytearray(row["vectors"]), dtype=torch.half)
        judges.pretrained.meaning.vector_cache[row["text"]] = vectors.view(row["tokens"], -1)


def _language_models(judges: Judges) -> dict[str, Surprisals]:
    return {"joint": judges.surprisals, "usable": judges.pretrained.surprisals}
