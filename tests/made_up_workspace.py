"""A workspace of made-up scores, from which a report can be built without training anything."""

import random
from contextlib import chdir
from pathlib import Path

import yaml

from restyle.artifacts import layout
from restyle.artifacts.disk import write_json
from restyle.artifacts.parquet import read_table, write_table
from restyle.artifacts.schemas.corpus import CASES
from restyle.artifacts.schemas.outputs import OUTPUTS
from restyle.artifacts.schemas.scores import SCORES, SWEEP_SCORES, WORD_COUNTS
from restyle.artifacts.schemas.training import CURVES
from restyle.config.params import load_params
from restyle.metrics import bleu, facts
from restyle.metrics.calibration import Calibration, Calibrations
from restyle.metrics.sample import sampled_cases

TEMPLATE = Path(__file__).parents[1] / "params.yaml"
WORDS = ("soup", "staff", "room", "table", "waiter", "bread", "price", "music", "salad", "queue", "chair")


def made_up_cases(count, styles=("negative", "positive"), references=2):
    draw = random.Random(0)
    sources = [" ".join([f"case{number}", *draw.choices(WORDS, k=7), "."]) for number in range(count)]
    return [
        {
            "source": source,
            "style": styles[number % len(styles)],
            "target": styles[(number + 1) % len(styles)],
            "references": [source.replace(".", f"way{way} .") for way in range(references)],
        }
        for number, source in enumerate(sources)
    ]


def write_workspace(
    root, cases, *, outputs=None, speeds=None, judge_accuracy=97.0, commonest=("the", "and"), **settings
):
    """The first system is not fluent on cases 1, 11, 21..., the second on 1, 2, 11, 12..., and so on.

    Ours call their rewrites of 1, 11, 21... failed.
    """
    sections = {"variants": {}, "external": {}} | settings
    (root / layout.PARAMS).write_text(
        yaml.safe_dump(yaml.safe_load(TEMPLATE.read_bytes()) | sections, sort_keys=False)
    )
    with chdir(root):
        params = load_params()
        _write_corpus(cases, judge_accuracy, commonest)
        for rank, name in enumerate([*params.runs, *params.external], 1):
            texts = (outputs or {}).get(name) or [
                c["source"].replace(".", f"way0 edit{rank} .") for c in cases
            ]
            scored = {row: cases[row] for row in sampled_cases(params.test_rows_of(name))}
            _write_system(name, scored, texts, failures=rank % 10, is_ours=name not in params.external)
            if name not in params.external:
                cost = {"cpu_seconds": 9, "sentences_per_cpu_second": (speeds or {}).get(name, 250)}
                write_json(layout.COSTS / f"transfer-{name}.json", cost)
        others = [case | {"references": case["references"][1:]} for case in cases]
        human = [
            _score(n, others[n], case["references"][0], True)
            for n, case in enumerate(cases)
            if case["references"]
        ]
        write_table(facts.HUMAN_SCORES, SCORES, human)
    return params


def set_scores(run, **columns):
    """Each column's value is a function of the case's number."""
    path = layout.SCORES / f"{run}.parquet"
    rows = read_table(path, SCORES).to_pylist()
    write_table(path, SCORES, [row | {name: of(row["case"]) for name, of in columns.items()} for row in rows])


def _write_corpus(cases, judge_accuracy, commonest):
    styles = sorted({case[key] for case in cases for key in ("style", "target")})
    counts = {style: sum(case["style"] == style for case in cases) for style in styles}
    write_table(layout.TEST_CASES, CASES, cases)
    summary = {"name": "made up", "synthetic": True, "official_training_files": False, "data_hash": "c0ffee"}
    summary |= {"files": {}, "styles": styles, "references": max(len(case["references"]) for case in cases)}
    write_json(layout.SUMMARY, summary | {"counts": dict.fromkeys(("train", "dev", "test_cases"), counts)})
    judge = {"model": "a-bert", "styles": styles, "dev_accuracy": judge_accuracy, "dev_sentences": 300}
    write_json(layout.JUDGES / facts.STYLE / facts.FACTS, judge)
    learnt = Calibration(learnt_from="labels", examples=300, accuracy=judge_accuracy)
    write_json(facts.CALIBRATION, Calibrations(targets=dict.fromkeys(styles, learnt)).model_dump())
    words = [{"style": styles[0], "word": word, "count": 9} for word in commonest]
    write_table(layout.JUDGES / facts.NGRAM / facts.COUNTS, WORD_COUNTS, words)
    write_json(layout.COSTS / "pretrain-forward.json", {"cpu_seconds": 60, "peak_megabytes": 500})


def _write_system(name, cases, texts, failures, is_ours):
    rows = [_score(n, case, texts[n], not 0 < n % 10 <= failures) for n, case in cases.items()]
    write_table(layout.SCORES / f"{name}.parquet", SCORES, rows)
    outputs = [row | _explanation(name, row) for row in rows] if is_ours else rows
    write_table(layout.OUTPUTS / f"{name}.parquet", OUTPUTS, outputs)
    if is_ours:
        sweep = [
            row | {"strength": s, "accurate": row["case"] % 4 < 4 * s}
            for s in (0, 0.5, 1)
            for row in rows[:200]
        ]
        write_table(facts.SWEPT_SCORES / f"{name}.parquet", SWEEP_SCORES, sweep)
        curve = [
            {"phase": "policy", "step": n, "metric": "loss", "value": failures / n} for n in range(1, 41)
        ]
        write_table(layout.CURVES / f"train-{name}.parquet", CURVES, curve)
        write_json(layout.COSTS / f"train-{name}.json", {"cpu_seconds": 120, "peak_megabytes": 900})


def _explanation(name, row):
    return {
        "steps": [f"a step of {name}"],
        "evidence": ["a retrieved sentence"],
        "status": "failed" if row["case"] % 10 == 1 else "changed",
        "quality": row["fluency"],
        "problems": [],
    }


def _score(number, case, output, fluent):
    return case | {
        "case": number,
        "output": output,
        "attempt": output,
        "probability": 0.9,
        **dict.fromkeys(("accurate", "checked_accurate", "styled", "kept"), bool(output)),
        "fluent": fluent and bool(output),
        "joint": fluent and bool(output),
        "meaning": 0.9 * bool(output),
        "fluency": 0.9 if fluent and output else 0.1,
        "usable": fluent and bool(output),
        "acceptable": float(fluent and bool(output)),
        "source_acceptable": 0.0,
        "copied": output == case["source"],
        "log10_probability": -2.0 * (len(output.split()) + 1),
        "words": len(output.split()),
        "unknown": 0,
        "self_bleu": bleu.statistics(output, [case["source"]]),
        "ref_bleu": bleu.statistics(output, case["references"][:1]),
        "multi_bleu": bleu.statistics(output, case["references"]),
        "opinions": [],
    }
