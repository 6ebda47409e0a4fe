"""The judges' and the evaluation's stages, with the real models, on a small corpus."""

from contextlib import chdir
from itertools import product

import numpy as np
import pytest
import torch
import yaml
from made_up_workspace import TEMPLATE

from restyle.artifacts import layout
from restyle.artifacts.parquet import read_table, write_table
from restyle.artifacts.schemas.corpus import CASES, SENTENCES, STYLES, Case
from restyle.artifacts.schemas.outputs import OUTPUTS, SWEEP
from restyle.artifacts.schemas.pairs import write_pairs
from restyle.artifacts.schemas.scores import SCORES, SWEEP_SCORES
from restyle.config.params import load_params
from restyle.errors import RestyleError
from restyle.metrics import facts
from restyle.metrics.calibration import Calibrations
from restyle.metrics.judges import Judges
from restyle.metrics.settings import JudgeModels
from restyle.metrics.style import TransformerJudge
from restyle.metrics.summary import measures, paper_statistics, summarise
from restyle.metrics.surprisal import Surprisals
from restyle.metrics.verdicts import Verdict, store_verdicts
from restyle.nn.loop import Run
from restyle.releases.readers import workspace_readers
from restyle.settings import Budget
from restyle.tasks import evaluate, judges
from restyle.text.tokens import words
from restyle.text.wording import Wording

CPU = torch.device("cpu")
ADJECTIVES = {"a/bad": ("awful", "terrible", "rude"), "good": ("great", "lovely", "friendly")}
NOUNS = ("food", "waiter", "room", "soup", "manager", "place")
CASE = Case("The waiter was awful.", "a/bad", "good")


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("judges")):
        settings = yaml.safe_load(TEMPLATE.read_bytes())
        budget = {"steps": 50, "epochs": 50, "batch": 12, "rate": 0.001}
        settings["presets"] = {settings["preset"]: {"judges": {"style": {"budget": budget}}}}
        settings["evaluation"]["extra_judges"] = {"cnn": {"textcnn": budget}}
        layout.PARAMS.write_text(yaml.safe_dump(settings))
        rows = [
            {"text": (text := f"The {noun} was {adjective}."), "words": words(text), "style": style}
            for style, adjectives in ADJECTIVES.items()
            for noun, adjective in product(NOUNS, adjectives)
        ]
        write_table(layout.STYLES, STYLES, [{"style": style} for style in ADJECTIVES])
        write_table(layout.JUDGE_TRAIN, SENTENCES, rows)
        write_table(layout.JUDGE_DEV, SENTENCES, rows[::3])
        write_table(layout.DEV_CASES, CASES, [])
        write_pairs(layout.GIVEN_PAIRS, [])
        params = load_params()
        for stage in (["style"], ["ngram"], ["extra", "cnn"]):
            judges.run(params, *stage)
        yield params


@pytest.fixture(scope="module")
def panel(workspace):
    return Judges.load(layout.JUDGES, workspace.evaluation, "topic", CPU)


def test_the_judges_learn_and_know_their_accuracy(workspace):
    for found in (facts.judge_facts(layout.JUDGES), facts.judge_facts(layout.JUDGES / facts.EXTRA, "cnn")):
        assert (found["dev_accuracy"], found["dev_sentences"], found["weak"]) == (100, 12, False)


def test_each_test_catches_its_own_fault(panel):
    expected = {
        "The waiter was great.": [],
        "the waiter was great .": [],
        "The waiter was awful.": ["styled"],
        "Great waiter the was.": ["fluent"],
        "The food was great.": ["kept"],
        "": ["styled", "fluent", "kept"],
    }
    scores = panel.score([CASE] * len(expected), list(expected))
    rows = scores.to_pylist()
    assert {
        r["output"]: [test for test in ("styled", "fluent", "kept") if not r[test]] for r in rows
    } == expected
    assert [row["copied"] for row in rows] == [False, False, True, False, False, False]
    assert rows[0]["log10_probability"] == rows[1]["log10_probability"] > rows[2]["log10_probability"]
    assert [row["usable"] for row in rows[:4] + rows[5:]] == [True, True, False, False, False]
    found = summarise(scores)
    assert found["joint"] == found["joint_cnn"] == pytest.approx(100 / 3)


def test_fluency_is_the_language_models_own_loss(panel):
    from transformers import AutoTokenizer

    from restyle.runtime.hub import from_pretrained

    ids = from_pretrained(AutoTokenizer, "distilbert/distilgpt2")(
        "<|endoftext|>No, I didn't.", return_tensors="pt"
    ).input_ids
    nats, tokens = panel.surprisals.of(["no , i did n't ."])[0].total
    assert nats / tokens == pytest.approx(panel.surprisals.model(ids, labels=ids).loss.item(), abs=1e-4)


def test_texts_that_begin_alike_have_the_surprisals_that_they_have_alone():
    texts = ["The soup was cold.", "The soup was hot.", "The soup", "A soup was cold.", "The soup was"]
    model = Surprisals("distilbert/distilgpt2", torch.device("cpu"))
    together = [*model.of(texts[:1]), *model.of(texts[1:])]
    for surprisal in together:
        ids = torch.tensor([[model.tokenizer.bos_token_id, *surprisal.ids]])
        with torch.no_grad():
            alone = torch.nn.functional.cross_entropy(
                model.model(ids).logits[0, :-1], ids[0, 1:], reduction="none"
            )
        assert surprisal.nats == pytest.approx(alone.tolist(), abs=1e-3)


@pytest.mark.parametrize(("layers", "kept"), [(1, 1), (3, 2)])
def test_the_judge_keeps_no_more_layers_than_its_model_has(workspace, layers, kept):
    sentences, budget = [Wording.of("good"), Wording.of("bad")], Budget(steps=1, epochs=1, batch=2, rate=0.1)
    judge = TransformerJudge.fine_tune(
        workspace.judges.style.model, ["a", "b"], sentences, [0, 1], budget, Run(), cased=False, layers=layers
    )
    assert judge._model.config.num_hidden_layers == kept


@pytest.mark.parametrize("cased", [True, False])
def test_a_style_that_is_all_in_the_capitals_reaches_the_judge(workspace, tmp_path, cased):
    texts = [
        shape(f"the {noun} was {word}")
        for noun, word in product(NOUNS, ADJECTIVES["good"])
        for shape in (str.lower, str.capitalize)
    ]
    budget, styles = Budget(steps=40, epochs=40, batch=12, rate=0.001), ["chat", "prose"]
    sentences = list(map(Wording.of, texts))
    TransformerJudge.fine_tune(
        workspace.judges.style.model, styles, sentences, [0, 1] * 18, budget, Run(), cased=cased
    ).save(tmp_path)
    found = TransformerJudge.load(str(tmp_path), styles, CPU, cased=cased).probabilities(
        [Wording.of("our tea is fine"), Wording.of("Our tea is fine")]
    )
    assert found.argmax(1).tolist() == [0, 1] if cased else found[0] == pytest.approx(found[1])
    assert facts.judge_facts(layout.JUDGES)["cased"]


def test_a_ready_made_classifier_must_have_the_styles_labels(workspace):
    folder = str(layout.JUDGES / facts.STYLE)
    assert (
        TransformerJudge.load(folder, ["GOOD", "a/bad"], CPU, cased=True)
        .probabilities([Wording.of(CASE.source)])
        .argmax()
        == 1
    )
    with pytest.raises(RestyleError, match="no label 'formal', only a/bad, good"):
        TransformerJudge.load(folder, ["formal", "good"], CPU, cased=True)


def test_the_stages_score_humans_outputs_and_sweeps(workspace, panel, monkeypatch):
    cases = [
        CASE,
        Case("The soup was great.", "good", "a/bad", ["The soup was awful.", "The soup was terrible."]),
    ]
    write_table(layout.TEST_CASES, CASES, [case._asdict() for case in cases])
    evaluate.score_cases(panel, cases, workspace)
    [human] = read_table(facts.HUMAN_SCORES, SCORES).to_pylist()
    assert (human["case"], human["output"], human["joint"]) == (1, "The soup was awful.", True)
    assert human["multi_bleu"][2] == 4  # of its five words: it is not its own reference

    copies = [case._asdict() | {"output": case.source} for case in cases]
    write_table(layout.OUTPUTS / "pto.parquet", OUTPUTS, copies)
    sweep = [copies[1] | {"strength": 0}, copies[1] | {"strength": 1, "output": "The soup was awful."}]
    write_table(layout.SWEEPS / "pto.parquet", SWEEP, sweep)
    # A model that cannot load shows that the sources' fluency is not worked out again.
    models = JudgeModels(fluency="data", words="data")
    unloadable = workspace.evaluation.model_copy(update={"fluency_model": "data", "models": models})
    evaluate.run(workspace.model_copy(update={"evaluation": unloadable}), "pto")
    found = summarise(read_table(layout.SCORES / "pto.parquet", SCORES))
    assert [found[name] for name in ("accuracy", "fluent", "self_bleu")] == pytest.approx([0, 100, 100])
    assert read_table(facts.SWEPT_SCORES / "pto.parquet", SWEEP_SCORES)["accurate"].to_pylist() == [
        False,
        True,
    ]

    # Nor do the stored readings change a score.
    outputs = ["The waiter was great.", "The soup was awful."]
    fresh = Judges.load(layout.JUDGES, workspace.evaluation, "topic", CPU).score(cases, outputs)
    write_table(
        layout.OUTPUTS / "copy.parquet", OUTPUTS, fresh.select(["source", "target", "output"]).to_pylist()
    )
    evaluate.run(workspace, "copy")
    stored = read_table(layout.SCORES / "copy.parquet", SCORES)
    for measure in ("meaning", "fluency"):
        assert stored[measure].to_pylist() == pytest.approx(fresh[measure].to_pylist(), abs=0.002)

    # A verdict on a rewrite that no system gave is judged once, and then needs no model.
    assert stored["acceptable"][0].as_py() > 0.5 > stored["source_acceptable"][0].as_py()
    store_verdicts([Verdict("The room was rude.", "The room was lovely.", "good", False, "ann", "dev")])
    shares = []
    for _ in range(2):
        readers = workspace_readers(workspace, Calibrations.read(), [stored])
        shares.append(readers.of_attempts(stored).values[0])
        monkeypatch.setattr(Judges, "load", None)
    assert shares[0] == shares[1] < stored["acceptable"][0].as_py()

    with pytest.raises(RestyleError, match="not of today's test set"):
        evaluate.score_outputs(panel, dict(enumerate(cases[::-1])), "pto")


def test_the_papers_measures_are_of_the_attempts_and_the_others_of_the_outputs(panel):
    attempts = ["The waiter was great.", "The soup was great."]
    cases = [Case(text.replace("great", "awful"), "a/bad", "good", [text]) for text in attempts]
    outputs = [attempts[0], cases[1].source]
    rows = [
        case._asdict() | {"output": output, "attempt": attempt}
        for case, output, attempt in zip(cases, outputs, attempts, strict=True)
    ]
    write_table(layout.OUTPUTS / "tsst.parquet", OUTPUTS, rows)
    evaluate.score_outputs(panel, dict(enumerate(cases)), "tsst")
    scores = read_table(layout.SCORES / "tsst.parquet", SCORES)
    found = summarise(scores)
    expected = dict.fromkeys(("accuracy", "accuracy_cnn", "ref_bleu", "multi_bleu", "chrf"), 100)
    expected |= dict.fromkeys(("checked_accuracy", "usable", "style", "joint", "joint_cnn"), 50)
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert (scores["output"].to_pylist(), scores["copied"].to_pylist()) == (outputs, [False, True])
    unchecked = summarise(panel.score(cases, attempts))
    for name in ("self_bleu", "ppl", "ppl_paper", "gm"):
        assert found[name] == unchecked[name]


def test_the_papers_measures_need_no_pretrained_judge(workspace, panel):
    models = JudgeModels(fluency="data", words="data")
    unloadable = workspace.evaluation.model_copy(update={"fluency_model": "data", "models": models})
    cases, texts = [CASE._replace(references=["The waiter was great."])] * 2, ["The waiter was great.", ""]
    scores = Judges.load(layout.JUDGES, unloadable, "topic", CPU).paper_scores(cases, texts)
    found, whole = measures(paper_statistics(scores), np.ones((1, 2))), summarise(panel.score(cases, texts))
    assert found["accuracy"] == 50 and found["gm"] > 0
    assert {name: value for name, (value,) in found.items()} == {name: whole[name] for name in found}
