"""Score one system's outputs. With no name, calibrate the judges and score the test set's own texts."""

from collections.abc import Iterable, Mapping, Sequence

import pyarrow as pa
import torch

from restyle.artifacts import layout
from restyle.artifacts.disk import read_json, write_json
from restyle.artifacts.parquet import read_table, write_table
from restyle.artifacts.schemas.corpus import Case, read_cases
from restyle.artifacts.schemas.outputs import SWEEP, attempts_of, read_outputs_of
from restyle.artifacts.schemas.scores import SCORES, SURPRISALS, SWEEP_SCORES, TOKEN_VECTORS
from restyle.config.params import Params
from restyle.metrics.calibration import Calibrations, calibrated
from restyle.metrics.evidence import evidence_of
from restyle.metrics.facts import CALIBRATION, HUMAN_SCORES, SOURCE_SURPRISALS, SOURCE_VECTORS, SWEPT_SCORES
from restyle.metrics.judges import Judges
from restyle.metrics.sample import sampled_cases
from restyle.metrics.surprisal import Surprisal, Surprisals
from restyle.runtime.devices import choose_device, repeatable
from restyle.styles.guide import StyleGuide
from restyle.tasks.costs import record_cost


def run(params: Params, name: str | None = None) -> None:
    torch.set_num_threads(params.threads)
    judges = Judges.load(
        layout.JUDGES, params.evaluation, params.keeps, repeatable(choose_device(params.device))
    )
    if name is None:
        score_cases(judges, read_cases(), params)
        record_cost("evaluate-cases")
        return
    _load_caches(judges)
    judges, cases = judges.calibrated(Calibrations.read()), sampled_cases(params.test_rows_of(name))
    score_outputs(judges, cases, name)
    if name not in params.external:
        score_sweep(judges, [*cases.values()], name)


def score_cases(judges: Judges, cases: Sequence[Case], params: Params) -> None:
    """What every system's scores need, and each case's first reference against its others."""
    sources = [case.source for case in cases]
    judges.fluent(sources, sources)
    judges.pretrained.score(sources, sources)
    judges.pretrained.meaning.embed(sources)
    _save_caches(judges)
    calibrations = _calibrate(judges, sorted({case.target for case in cases}), params)
    write_json(CALIBRATION, calibrations.model_dump(mode="json"))
    judges = judges.calibrated(calibrations)
    rewritten = {row: case for row, case in enumerate(cases) if case.references}
    others = [case._replace(references=case.references[1:]) for case in rewritten.values()]
    scores = judges.score(others, [case.references[0] for case in rewritten.values()])
    write_table(HUMAN_SCORES, SCORES, _numbered(scores, rewritten))


def score_outputs(judges: Judges, numbered: Mapping[int, Case], name: str) -> None:
    outputs = read_outputs_of(name, cases := [*numbered.values()])
    rows = outputs.to_pylist()
    scores = judges.score(cases, [row["output"] or "" for row in rows], attempts_of(outputs))
    write_table(layout.SCORES / f"{name}.parquet", SCORES, _numbered(scores, numbered))


def score_sweep(judges: Judges, cases: Sequence[Case], name: str) -> None:
    sweep = read_table(layout.SWEEPS / f"{name}.parquet", SWEEP).to_pydict()
    by_key = {(case.source, case.target): case for case in cases}
    swept = [by_key[key] for key in zip(sweep["source"], sweep["target"], strict=True)]
    scores = judges.score_sweep(swept, sweep["output"], sweep["strength"])
    write_table(SWEPT_SCORES / f"{name}.parquet", SWEEP_SCORES, scores)


def _calibrate(judges: Judges, targets: Sequence[str], params: Params) -> Calibrations:
    start, language = params.data.small_start, judges.language
    found = {
        target: calibrated(
            evidence_of(target, start.unlabelled if start else None, language),
            language,
            judges.pretrained.score,
            judges.opinion(target),
        )
        for target in targets
    }
    guide = StyleGuide(**read_json(layout.GIVEN_STYLE) | {"examples": ()}) if params.data.style_file else None
    return Calibrations(targets=found, english=judges.pretrained.english, guide=guide)


def _numbered(scores: pa.Table, rows: Iterable[int]) -> pa.Table:
    return scores.set_column(0, "case", pa.array(list(rows), pa.int32()))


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
