"""Pack a system's weights into a model folder, and rewrite the test cases with it as a user would."""

import time
from collections import Counter
from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import torch

import restyle
from restyle import layout
from restyle.bundle import write_bundle
from restyle.confidence import fit_temperature, style_logits
from restyle.limits import BATCH
from restyle.methods import method_named
from restyle.models.rewriter import DEFAULT_STRENGTH, Rewriter
from restyle.params import Params
from restyle.progress import track
from restyle.tables import read_table, write_table
from restyle.tables.corpus import CASES, SENTENCES, STYLES
from restyle.tables.outputs import OUTPUTS, SWEEP
from restyle.tasks.costs import record_cost
from restyle.text.lexicon import AFTER_SUBJECTS, Lexicon
from restyle.text.sentences import split_sentences

SWEEP_STRENGTHS = (0.0, 0.25, 0.5, 0.75, 1.0)
SWEEP_CASES = 200

Case = dict[str, Any]


def run(params: Params, name: str) -> None:
    torch.set_num_threads(params.threads)
    _pack(params, name)
    model = restyle.load(layout.MODELS / name)
    cases = read_table(layout.TEST_CASES, CASES).to_pylist()

    started = time.process_time()
    rewrites = _rewrite(model, cases, DEFAULT_STRENGTH, f"transfer-{name}")
    seconds = time.process_time() - started
    write_table(layout.OUTPUTS / f"{name}.parquet", OUTPUTS, [_row(rewrite) for rewrite in rewrites])

    count = min(SWEEP_CASES, len(cases))
    chosen = [index * len(cases) // count for index in range(count)]
    sweep = []
    for strength in SWEEP_STRENGTHS:
        if strength == DEFAULT_STRENGTH:
            swept = [rewrites[index] for index in chosen]
        else:
            swept = _rewrite(
                model, [cases[i] for i in chosen], strength, f"transfer-{name}, strength {strength}"
            )
        sweep += [{"strength": strength, **_row(rewrite)} for rewrite in swept]
    write_table(layout.SWEEPS / f"{name}.parquet", SWEEP, sweep)

    sentences = sum(len(split_sentences(case["source"])) for case in cases)
    record_cost(f"transfer-{name}", sentences_per_cpu_second=round(sentences / seconds, 1))


def _pack(params: Params, name: str) -> None:
    method, decoding = params.method_of(name), params.decoding_of(name)
    weights = layout.WEIGHTS / params.system_of(name)
    styles = read_table(layout.STYLES, STYLES)["style"].to_pylist()
    write_bundle(
        layout.MODELS / name,
        weights,
        method=method,
        styles=styles,
        decoding=decoding.model_dump(mode="json"),
        temperature=_temperature(method_named(method).load(weights, decoding, torch.device("cpu")), styles),
        lexicon=_lexicon(styles),
    )


def _temperature(rewriter: Rewriter, styles: list[str]) -> float:
    dev = read_table(layout.DEV, SENTENCES)
    logits = style_logits(rewriter, [tuple(words) for words in dev["words"].to_pylist()])
    return fit_temperature(logits, torch.tensor([styles.index(style) for style in dev["style"].to_pylist()]))


def _lexicon(styles: list[str]) -> Lexicon:
    train = read_table(layout.TRAIN, SENTENCES)
    by_style = [pc.list_flatten(train["words"].filter(pc.equal(train["style"], style))) for style in styles]
    words = pc.list_flatten(train["words"])
    subjects = words[:-1].filter(pc.is_in(words[1:], pa.array(sorted(AFTER_SUBJECTS))))
    return Lexicon.from_counts([_count(own) for own in by_style], as_subject=_count(subjects))


def _count(words: pa.ChunkedArray) -> Counter[str]:
    return Counter({row["values"]: row["counts"] for row in pc.value_counts(words).to_pylist()})


def _rewrite(
    model: restyle.Model, cases: Sequence[Case], strength: float, label: str
) -> list[restyle.Rewrite]:
    by_target = [[i for i, case in enumerate(cases) if case["target"] == style] for style in model.styles]
    batches = [own[start : start + BATCH] for own in by_target for start in range(0, len(own), BATCH)]
    rewrites: dict[int, restyle.Rewrite] = {}
    for batch in track(batches, label, len(batches)):
        texts, target = [cases[index]["source"] for index in batch], cases[batch[0]]["target"]
        rewrites.update(zip(batch, model.transfer_many(texts, target, strength=strength), strict=True))
    return [rewrites[index] for index in range(len(cases))]


def _row(rewrite: restyle.Rewrite) -> dict[str, Any]:
    return {
        "source": rewrite.source,
        "target": rewrite.target,
        "output": rewrite.text,
        "status": rewrite.status,
        "confidence": rewrite.confidence,
        "steps": list(rewrite.steps),
        "evidence": list(dict.fromkeys(reason for edit in rewrite.edits for reason in edit.evidence)),
    }
