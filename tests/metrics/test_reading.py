"""Drawing rewrites for verdicts, a served judge, and corrections on their way into training.

The corpus is the sample, and the model a stored graft that writes only `positive`.
"""

import json
import shutil
from collections import Counter
from contextlib import chdir
from pathlib import Path

import pytest
import torch
from chat_server import chat_server, failure, said
from operating import ROOT, change_settings, prepare, repro
from typer.testing import CliRunner

import restyle
from restyle.artifacts import layout
from restyle.artifacts.disk import read_json
from restyle.artifacts.parquet import read_table, write_table
from restyle.artifacts.schemas.corpus import SENTENCES, read_cases
from restyle.artifacts.schemas.outputs import OUTPUTS
from restyle.artifacts.schemas.pairs import USER, Pair, both_ways, read_pairs, read_users_pairs, write_pairs
from restyle.cli.app import app
from restyle.config.params import load_params
from restyle.errors import RestyleError
from restyle.metrics.cases import attempting_all
from restyle.metrics.reading import Standard, items_of, rows_in, rows_of, usual_rows
from restyle.metrics.recalibration import counted
from restyle.metrics.verdicts import Verdict, read_verdicts, store_verdicts
from restyle.releases.seen import record_seen, unseen
from restyle.styles.guide import StyleGuide
from restyle.tasks import corrections, preprocess, transfer
from restyle.text.languages import ENGLISH
from restyle.workspace.dvc_internals import outdated_stages, stage_graph

GRAFT = ROOT / "tests/compatibility/format-2/releases/0001"
MINE = Verdict("Our kettle broke.", "Our kettle won.", "positive", False, "ann", "input", "negative")


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    root = tmp_path_factory.mktemp("reading")
    shutil.copy(ROOT / layout.PARAMS, root)
    (root / ".dvc").mkdir()
    for name in (".dvc/config", ".dvcignore"):
        shutil.copy(ROOT / name, root / name)
    shutil.copytree(GRAFT, root / layout.MODELS / "graft")
    settings = {
        "threads": torch.get_num_threads(),
        "data.train_limit": 400,
        "data.to": ["positive"],
        "systems": {"graft": {"method": "graft"}, "recast": {"method": "recast"}},
        "variants": {},
        "release.system": "graft",
        "teacher.describe": {"Positive": "Full of praise"},
    }
    change_settings(root, settings)
    with chdir(root):
        preprocess.run(load_params())
        rows = [
            case._asdict() | {"output": case.source, "attempt": f"{case.source}!"} for case in read_cases()
        ]
        write_table(layout.OUTPUTS / "graft.parquet", OUTPUTS, rows)
    return root


@pytest.fixture(autouse=True)
def root(template, tmp_path, monkeypatch):
    monkeypatch.chdir(root := shutil.copytree(template, tmp_path / "workspace"))
    return root


def rows(splits, count):
    return rows_of(splits, count, 1, small_start=False)


def run(*arguments):
    return CliRunner().invoke(app, ["ratings", *arguments], catch_exceptions=False)


def test_test_rows_are_stored_attempts_and_training_rows_are_rewritten_now():
    drawn = rows(["test", "train"], 6)
    assert [row.split for row in drawn] == ["test"] * 3 + ["train"] * 3
    assert [row for row in rows(["test", "train"], 9) if row in drawn] == drawn
    items = items_of(["graft"], drawn, "cpu", attempts=True)
    sources, model = [row.case.source for row in drawn], attempting_all(restyle.load(GRAFT))
    assert set(sources[3:]) <= set(read_table(layout.TRAIN, SENTENCES)["text"].to_pylist())
    made = [rewrite.text for rewrite in model.transfer_many(sources[3:], "positive")]
    assert [item.output for item in items] == [*(f"{source}!" for source in sources[:3]), *made]
    assert [item.output for item in items_of(["graft"], drawn[:3], "cpu", attempts=False)] == sources[:3]


def test_training_rows_that_have_a_pair_come_last():
    every = [row.case for row in rows(["train"], 10_000)]
    write_pairs(layout.GIVEN_PAIRS, [Pair(every[0].source, "Lovely.", "negative", "positive")])
    assert rows(["train"], 10_000) == [*((case, "train") for case in every[1:]), (every[0], "paired")]


def test_where_training_rows_have_pairs_dev_rows_are_read_too():
    def splits():
        return Counter(row.split for row in usual_rows(12, 1, small_start=False))

    assert splits() == {"test": 6, "train": 6}
    pairs = [Pair(row.case.source, "Lovely.", "negative", "positive") for row in rows(["train"], 10_000)]
    write_pairs(layout.GIVEN_PAIRS, pairs)
    assert splits() == {"test": 4, "dev": 4, "paired": 4}


def test_a_verdict_on_a_taught_row_corrects_no_estimate():
    assert counted([MINE, MINE._replace(source="Ours too.", split="paired")]) == [MINE]


def test_a_files_texts_are_marked_if_they_are_held_out():
    texts = [MINE.source, read_cases()[0].source.upper(), read_cases(layout.DEV_CASES)[0].source]
    (path := Path("mine.txt")).write_text("\n\n".join([*texts, "One too many."]))
    found = rows_in(path, None, 3, None, None)
    assert [row.split for row in found] == ["input", "test", "dev"]
    assert [row.case[:3] for row in found] == [(text, "negative", "positive") for text in texts]


def test_a_reader_is_told_the_description_and_the_terms():
    guide = StyleGuide(name="house", description="Be brief.", terms={"utilise": "use", "very": ""})
    assert Standard.of(guide, {"Positive": "Glad"}, "meaning").descriptions == {
        "house": 'Be brief. Write "use" for "utilise". Avoid "very".',
        "positive": "Glad",
    }


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("review nobody", "name systems among graft, recast"),
        ("review recast", "recast has no outputs yet"),
        ("review --scales --rows train", "--scales takes no others"),
        ("review --to positive", "go with --input"),
        ("review --input params.yaml --rows dev", "not both"),
        ("review --input params.yaml --to polite", "--to with one of 'positive'"),
        ("review --rater=", "--rater needs a name"),
        ("judge --model m --endpoint localhost", "--endpoint must be an address"),
    ],
)
def test_a_mistake_is_named(arguments, message):
    with pytest.raises(RestyleError, match=message):
        run(*arguments.split(), *["--port=0"] * arguments.startswith("review"))


def test_a_served_judges_verdicts_are_model_labelled_and_asked_for_once(root, monkeypatch):
    monkeypatch.setenv("RESTYLE_TEACHER_KEY", "ours")
    monkeypatch.setenv("OPENAI_API_KEY", "not for this server")
    replies = ["OK.", "**Verdict: meaning**", "The style is fine, so ok", "style\nok"]
    sources = [row.case.source for row in rows_of(["test"], 4, load_params().seed, small_start=False)]
    reply_to = dict(zip(sources, replies, strict=True))
    with (
        chat_server(lambda asked: said(reply_to[json.loads(asked)["original"]])) as server,
        chat_server(lambda asked: said("ok")) as teacher,
    ):
        change_settings(
            root, {"teacher.endpoint": teacher.url, "teacher.requests.options": {"provider": "x"}}
        )
        arguments = ("judge", "--endpoint", server.url, "--model", "reader", "--sentences", "4")
        assert "Stored 2 model-labelled verdicts" in run(*arguments).stdout
        assert {v.source: (v.accepted, v.fault) for v in read_verdicts()} == {
            sources[0]: (True, None),
            sources[1]: (False, "meaning"),
        }
        assert {(v.rater, v.model_labelled, v.split) for v in read_verdicts()} == {("reader", True, "test")}
        first = server.requests[0]
        assert (first["model"], first["key"], "provider" in first) == ("reader", "Bearer ours", False)
        assert "positive: Full of praise" in first["messages"][0]["content"]

        with pytest.raises(RestyleError, match="none of the replies of reader was a verdict"):
            run(*arguments)
        assert {json.loads(asked)["original"] for asked in server.asked()[4:]} == set(sources[2:])
        server.reply = lambda asked: failure(404)
        with pytest.raises(
            RestyleError, match=r"the judge at \S+ answered with the status 404: check --model"
        ):
            run(*arguments)
    assert (len(read_verdicts()), teacher.requests) == (2, [])


def test_only_corrections_of_rows_that_are_not_held_out_become_pairs(capsys):
    test, dev = read_cases()[0], read_cases(layout.DEV_CASES)[0]
    corrected = MINE._replace(correction="Our kettle works.")
    store_verdicts(
        [
            corrected,
            corrected._replace(rater="bo"),
            MINE._replace(rater="cy"),
            MINE._replace(rater="di", accepted=True),
            corrected._replace(source="It was tested once.", split="test"),
            corrected._replace(source=test.source.upper(), split="train"),  # the data has changed since
            corrected._replace(source=f"Our lid broke. {dev.source.capitalize()}"),
            corrected._replace(source="Our pan broke.", correction=test.source),
            corrected._replace(source="Our pot works.", correction="Our pot works."),
            corrected._replace(target="polite"),
        ]
    )
    corrections.run(load_params())
    mended = Pair(MINE.source, "Our kettle works.", "negative", "positive", USER)
    assert read_users_pairs() == [mended, mended._replace(source="Our pot works.", output="Our pot works.")]
    assert both_ways(read_users_pairs(), ["negative"]) == [mended.turned_round()]
    assert "2 of 7 become pairs; 4 held out" in capsys.readouterr().out
    record_seen([layout.CORRECTED_SENTENCES], seen := Path("seen.parquet"))
    assert unseen([MINE.source, test.source], [seen], ENGLISH) == [False, True]
    layout.VERDICTS.unlink()
    assert read_users_pairs() == []


def test_rejections_fail_what_a_model_vouched_for_unless_they_are_of_test_rows():
    def packed():
        corrections.run(params)
        transfer._pack(params, "graft")
        return restyle.load(layout.MODELS / "graft").transfer_many(
            [item.source for item in items], "positive"
        )

    shutil.copytree(GRAFT / "weights", layout.WEIGHTS / "graft")
    shutil.copytree(GRAFT / "checker", layout.CHECKER)
    params, drawn = load_params(), rows(["train"], 50)
    transfer._pack(params, "graft")
    items = items_of(["graft"], drawn, "cpu", attempts=True)
    verdicts = [item.verdict("ann", accepted=number % 10 == 0) for number, item in enumerate(items)]
    tested = [v._replace(source=case.source) for v, case in zip(verdicts, read_cases(), strict=False)]
    store_verdicts([*(v._replace(split="test") for v in verdicts), *tested])  # then, and now
    before = packed()
    assert read_json(layout.QUALITY_OFFSETS / "graft.json") == 0

    store_verdicts(verdicts)
    after = packed()
    assert [rewrite.text for rewrite in after] == [rewrite.text for rewrite in before]
    vouched = [sum(rewrite.status == "changed" for rewrite in found) for found in (before, after)]
    assert vouched[1] < vouched[0] / 2
    assert read_json(layout.QUALITY_OFFSETS / "recast.json") == 0
    assert items_of(["graft"], drawn, "cpu", attempts=True) == items  # so an offset never feeds on itself


def test_verdicts_outlast_a_new_spelling_of_their_styles():
    corrected = MINE._replace(correction="Our kettle works.", qualities=[("graft", 0.5)])
    store_verdicts([corrected._replace(style="NEGATIVE", target="Positive"), MINE._replace(target="terse")])
    assert read_verdicts() == [corrected, MINE._replace(target="terse")]
    corrections.run(load_params())
    assert [pair[:2] for pair in read_pairs(layout.CORRECTED_PAIRS)] == [(MINE.source, "Our kettle works.")]


@pytest.mark.slow
def test_a_correction_reaches_training_and_nothing_else_does(root):
    def rerun():
        return repro(root, "corrections", "needs-graft", single_item=True)

    store_verdicts([MINE])
    prepare(root)
    assert repro(root, "corrections")[-2:] == ["preprocess", "corrections"]
    layout.PRETRAINED.mkdir()
    for network in ("forward", "backward"):
        (layout.PRETRAINED / f"{network}.safetensors").write_text("not read here")
    assert rerun() == ["needs-graft"]

    store_verdicts([MINE._replace(accepted=True)])
    assert outdated_stages(lambda *_: True) == set()  # so the report keeps its scores
    assert rerun() == ["corrections"]
    store_verdicts([MINE._replace(correction="Our kettle works.")])
    assert rerun() == ["corrections", "needs-graft"]
    assert [pair.output for pair in read_pairs(layout.NEEDS / "graft/pairs.parquet")] == ["Our kettle works."]
    with stage_graph() as (graph, has_changed):
        after = {"needs-graft", "pairs", "transfer@graft", "transfer@recast"}  # and not the teacher
        assert set(graph.predecessors("corrections")) == after
        assert not has_changed("preprocess")
