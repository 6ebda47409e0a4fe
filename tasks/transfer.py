"""Pack a system's weights into a model folder, and rewrite the test cases with it: outputs and attempts."""

import gc
import time
from collections.abc import Sequence
from typing import Any

import torch

from restyle.api import Model, load_in_workspace
from restyle.artifacts import layout
from restyle.artifacts.disk import read_json
from restyle.artifacts.parquet import read_table, write_table
from restyle.artifacts.schemas.corpus import (
    SENTENCES,
    VOCABULARY,
    Case,
    read_language,
    read_styles,
    read_targets,
)
from restyle.artifacts.schemas.outputs import OUTPUTS, SWEEP
from restyle.config.params import Params
from restyle.distillation.scoring import scoring
from restyle.method import method_named
from restyle.metrics.cases import attempt_cases, attempting_all, rewrite_cases, rewrite_noting_withheld
from restyle.metrics.sample import sampled_cases
from restyle.quality.encoder import SentenceEncoder
from restyle.results import Rewrite
from restyle.rewriting.confidence import fit_temperature, style_logits
from restyle.rewriting.folder import CHECKER, WordRows, read_guide, write_folder
from restyle.tasks.costs import record_cost
from restyle.text.counting import lexicon_of
from restyle.text.languages import language_named
from restyle.text.sentences import split_sentences
from restyle.text.wording import Wording
from restyle.text.words import DEFAULT_STRENGTH
from restyle.workspace.lineage import write_lineage

SWEEP_STRENGTHS = (0.0, 0.25, 0.5, 0.75, 1.0)
SWEEP_CASES = 200


def run(params: Params, name: str) -> None:
    torch.set_num_threads(params.threads)
    _pack(params, name)
    gc.collect()  # or the networks that it read would stay beside the model's own
    model = load_in_workspace(layout.MODELS / name, params.device)
    cases = [*sampled_cases(params.test_rows_of(name)).values()]

    label, started = f"transfer-{name}", time.process_time()
    with scoring(layout.ANSWERS) as bill:
        rewrites, withheld = rewrite_noting_withheld(model, cases, label)
        # The costs are a user's, so they end here.
        seconds, answers = time.process_time() - started + bill.seconds, bill.answers
        attempts = [a.text for a in attempt_cases(model, cases, rewrites, withheld, f"{label}, attempts")]
    rows = list(map(_row, rewrites, attempts))
    write_table(layout.OUTPUTS / f"{name}.parquet", OUTPUTS, rows)
    write_table(layout.SWEEPS / f"{name}.parquet", SWEEP, _sweep(model, cases, attempts, label))

    language = language_named(read_language())
    sentences = sum(len(split_sentences(case.source, language)) for case in cases)
    record_cost(
        label,
        sentences_per_cpu_second=float(f"{sentences / seconds:.4g}"),
        teachers_share=round(answers / sentences, 4),
    )
    write_lineage(params, name)


def _sweep(model: Model, cases: Sequence[Case], attempts: Sequence[str], label: str) -> list[dict[str, Any]]:
    count = min(SWEEP_CASES, len(cases))
    chosen = [index * len(cases) // count for index in range(count)]
    swept, rows = [cases[index] for index in chosen], []
    for strength in SWEEP_STRENGTHS if method_named(model.method).has_strength else ():
        if strength == DEFAULT_STRENGTH:
            texts = [attempts[index] for index in chosen]
        else:
            rewrites = rewrite_cases(attempting_all(model), swept, f"{label}, strength {strength}", strength)
            texts = [rewrite.text for rewrite in rewrites]
        rows += [
            {"strength": strength, "source": case.source, "target": case.target, "output": text}
            for case, text in zip(swept, texts, strict=True)
        ]
    return rows


def _pack(params: Params, name: str) -> None:
    method, decoding = params.method_of(name), params.decoding_of(name)
    weights = layout.WEIGHTS / params.system_of(name)
    training = params.training_of(params.system_of(name))
    styles, members = read_styles(), training.members
    vectors = params.checker.vectors, getattr(training, "vectors", None)
    write_folder(
        layout.MODELS / name,
        weights,
        method=method,
        styles=styles,
        decoding=decoding.model_dump(mode="json"),
        temperature=_temperature(params, members[0] if members else name, styles),
        lexicon=lexicon_of(read_table(layout.TRAIN, SENTENCES), styles, read_language()),
        targets=read_targets(),
        checker=(layout.CHECKER, params.checking),
        members=[layout.WEIGHTS / member for member in members],
        word_rows=WordRows.of(read_table(layout.VOCABULARY, VOCABULARY).to_pydict(), vectors),
        guide=read_guide(layout.DATA) if params.data.style_file else None,
        quality_offset=read_json(layout.QUALITY_OFFSETS / f"{method}.json")
        if layout.VERDICTS.exists()
        else 0.0,
    )


def _temperature(params: Params, name: str, styles: list[str]) -> float:
    weights, decoding = layout.WEIGHTS / params.system_of(name), params.decoding_of(name)
    cpu, borrowed = torch.device("cpu"), weights / CHECKER  # by a method that has no classifier of its own
    method = method_named(params.method_of(name))
    classifier = SentenceEncoder(borrowed, cpu) if borrowed.exists() else method.load(weights, decoding, cpu)
    dev = read_table(layout.DEV, SENTENCES)
    logits = style_logits(
        classifier, list(map(Wording, dev["text"].to_pylist(), map(tuple, dev["words"].to_pylist())))
    )
    return fit_temperature(logits, torch.tensor([styles.index(style) for style in dev["style"].to_pylist()]))


def _row(rewrite: Rewrite, attempt: str) -> dict[str, Any]:
    return {
        "source": rewrite.source,
        "target": rewrite.target,
        "output": rewrite.text,
        "attempt": attempt,
        "status": rewrite.status,
        "confidence": rewrite.confidence,
        "quality": rewrite.quality,
        "problems": list(rewrite.problems),
        "maker": rewrite.system,
        "steps": list(rewrite.steps),
        "evidence": list(dict.fromkeys(reason for edit in rewrite.edits for reason in edit.evidence)),
    }
