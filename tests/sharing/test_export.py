import json
import re
import shutil
from dataclasses import replace
from typing import get_args

import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from operating import ROOT, sample_rows, write_rows
from safetensors.numpy import load_file
from typer.testing import CliRunner

import restyle
from restyle.artifacts import layout
from restyle.cli.app import app
from restyle.corpora.sample import load_sample
from restyle.corpora.settings import Benchmark
from restyle.models.graft.concordance import Concordance
from restyle.models.graft.tally import Tally
from restyle.quality.phrases import Phrases
from restyle.releases.records import Event, GateVerdict, History
from restyle.rewriting.folder import WordRows, read_guide, read_lexicon, read_manifest, write_folder
from restyle.sharing.card import model_card
from restyle.sharing.credits import CREDITS
from restyle.sharing.origin import Origin
from restyle.styles.guide import StyleGuide
from restyle.text.languages import OTHER

STORED = ROOT / "tests/compatibility"
GRAFT = STORED / "format-2/releases/live"


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """From a workspace that still has its data."""
    root = tmp_path_factory.mktemp("work")
    shutil.copytree(STORED / "format-2", root, symlinks=True, dirs_exist_ok=True)
    (root / layout.RAW).mkdir(parents=True)
    write_rows(root / layout.RAW / "rows.csv", sample_rows(1500))
    command("export", "--model", root / "releases/live", "--output", root / "shared")
    return root / "shared"


def test_graft_rewrites_as_before_and_no_file_has_its_sentences(exported):
    texts = [case.source for case in load_sample().test_cases if case.target == "positive"][:60]
    before, after = (restyle.load(folder).transfer_many(texts, "positive") for folder in (GRAFT, exported))
    assert any(edit.evidence for rewrite in before for edit in rewrite.edits)
    assert not any(edit.evidence for rewrite in after for edit in rewrite.edits)
    assert sum(old.text == new.text for old, new in zip(before, after, strict=True)) > 0.9 * len(texts)

    sentences = pq.read_table(GRAFT / "weights/examples-0.parquet")["text"].to_pylist()[:50]
    ids = load_file(GRAFT / "weights/examples-0.safetensors")["text"][:12].tobytes()
    files = [path for path in exported.rglob("*") if path.is_file()]
    assert not {"seen.parquet", "release.json"} & {path.name for path in files}
    for path in files:
        held = (
            str(pq.read_table(path).to_pylist()).encode() if path.suffix == ".parquet" else path.read_bytes()
        )
        assert not any(secret in held for secret in (ids, *map(str.encode, sentences))), path


def test_a_styles_terms_and_names_stay_and_its_examples_do_not(tmp_path):
    example, terms = ("Quillon had a cold room.", "Zephyr had a warm one."), {"staff": "team"}
    guide = StyleGuide(name="positive", description="Glad.", examples=[example], terms=terms, keep=["Acme"])
    manifest = read_manifest(GRAFT)
    write_folder(
        tmp_path / "model",
        GRAFT / "weights",
        **{name: getattr(manifest, name) for name in ("method", "styles", "decoding", "temperature")},
        lexicon=read_lexicon(GRAFT),
        word_rows=WordRows(dict.fromkeys(read_lexicon(GRAFT).common, 9), []),
        guide=guide,
    )
    command("export", "--model", "model", "--output", "shared")
    assert read_guide(tmp_path / "shared") == guide.model_copy(update={"examples": ()})
    held = b"".join(path.read_bytes() for path in (tmp_path / "shared").rglob("*") if path.is_file())
    assert b"Quillon" not in held and b"Zephyr" not in held
    assert "The team" in restyle.load("shared").transfer("The staff were rude.", "positive").text
    assert "terms and names to keep" in (tmp_path / "shared/README.md").read_text()


def test_a_release_whose_data_is_gone_still_gives_its_text_for_nine_tenths_of_dev():
    assert "keeps only words that" in command("export", "--model", GRAFT, "--output", "shared").stderr
    texts = [case.source for case in load_sample().dev_cases if case.target == "positive"]
    before, after = (restyle.load(folder).transfer_many(texts, "positive") for folder in (GRAFT, "shared"))
    assert sum(old.text == new.text for old, new in zip(before, after, strict=True)) >= 0.9 * len(texts)


def test_the_stored_export_loses_its_rare_names_when_it_is_exported_again(tmp_path):
    command("export", "--model", STORED / "export-2", "--output", "shared")
    before, after = (
        {*json.loads((folder / "checker/words.json").read_text())}
        | {*pq.read_table(folder / "weights/words.parquet")["word"].to_pylist()}
        for folder in (STORED / "export-2", tmp_path / "shared")
    )
    assert "delnotor" in before - after
    assert restyle.load("shared").transfer("The staff were rude.", "positive").text == "The staff were great."


@given(st.lists(st.lists(st.integers(4, 8), max_size=6), min_size=1, max_size=6), st.data())
def test_a_tally_counts_as_the_sentences_do(sentences, data):
    concordance, word = Concordance.of(sentences), st.integers(4, 9)
    phrase = data.draw(st.tuples(word) | st.tuples(word, word) | st.tuples(word, st.just(5), word))
    uses = concordance.count(phrase)
    assert Tally.of(concordance.text, {5}, 2).count(phrase) == (uses if uses > 1 or len(phrase) == 1 else 0)


def test_the_checker_forgets_the_runs_from_which_a_sentence_could_be_chained(exported):
    whole = Phrases.of([(4, 5, 6)] * 3 + [(4, 5, 7)] * 2)
    shared = whole.without_rare(3, 8)
    assert [usage.uses for usage in shared.usage([(4, 5, 6), (4, 5, 7)])] == [[5, 5, 3, 3], [5, 5, 0, 0]]
    assert shared.words == whole.words
    before, after = (
        load_file(folder / "checker/phrases-0.safetensors")["counts"] for folder in (GRAFT, exported)
    )
    assert (after < 3).sum() < (before < 3).sum() / 4


def test_the_card_has_the_releases_scores_and_licences(exported):
    card, verdict = (
        (exported / "README.md").read_text(),
        json.loads((GRAFT / "release.json").read_text())["verdict"],
    )
    assert f"Per cent of {verdict['rows']} held-out" in card
    assert f"| Joint score | {verdict['candidate']['joint']:.1f} |" in card
    assert "| `sentence-transformers/all-MiniLM-L6-v2` | Apache-2.0 |" in card
    assert "\nlanguage: en\n" in card and "is English (en)" in card and "overstate" not in card


@pytest.mark.parametrize("corpus", ["the same", "changed", "damaged", "gone"])
def test_the_card_of_a_release_has_the_size_of_its_data_or_the_command_warns(tmp_path, corpus):
    release = shutil.copytree(GRAFT, tmp_path / "releases/0001")
    learnt_from = json.loads((release / "release.json").read_text())["data_hash"]
    if corpus != "gone":
        summary = {"data_hash": learnt_from if corpus == "the same" else "0", "counts": {"train": {"a": 12}}}
        layout.SUMMARY.parent.mkdir(parents=True)
        layout.SUMMARY.write_text(json.dumps(summary)[: 20 if corpus == "damaged" else None])
    said = command("export", "--model", release, "--output", "shared").stderr
    card = (tmp_path / "shared/README.md").read_text()
    if corpus == "the same":
        assert "the card lacks" not in said and "| a | 12 |" in card
    else:
        assert "lacks the size of the data" in said and "size of the data is not recorded" in card


def test_a_model_that_the_gate_refused_gives_a_warning_and_its_card_says_so(tmp_path, exported):
    assert "refused" not in (exported / "README.md").read_text()
    model = shutil.copytree(STORED / "format-1/models/pto", tmp_path / "work/data/models/pto")
    verdict = GateVerdict(reasons=["the candidate is worse"], rows=30, judge_accuracy=90)
    checksum = read_manifest(model).checksum
    event = Event(action="refused", previous=None, model=checksum, data_hash="0", verdict=verdict)
    (tmp_path / "work/releases").mkdir()
    History(events=[event]).write(tmp_path / "work/releases/history.json")
    said = command("export", "--model", model, "--output", "refused").stderr
    assert "warning: the gate refused this model, and its card says so: the candidate is worse" in said
    assert "The release gate refused this model" in (tmp_path / "refused/README.md").read_text()


def card_of(benchmark, language):
    settings = {"data": {"benchmark": benchmark}, "preset": "quick", "seed": 1, "training": {}}
    return model_card(read_manifest(GRAFT), Origin(settings, None, {"usable": 90}, 600), language)


def test_the_card_names_another_language_and_says_that_its_scores_overstate():
    card = card_of("cocoa", "de")
    assert "\nlanguage: de\n" in card and "is German (de)" in card and "scores overstate" in card
    assert "language:" not in card_of(None, OTHER.code)


def test_the_card_credits_each_benchmark_as_the_docs_do():
    assert "Nadejde et al. 2022. Licence: CDLA-Sharing-1.0." in card_of("cocoa", "de")
    assert "synthetic" in card_of("sample", "en")
    assert {"sample", *CREDITS} == set(get_args(Benchmark))
    docs = (ROOT / "docs/benchmarks.md").read_text()
    for authors, _ in CREDITS.values():
        assert all(work in docs for work in re.split("[,;] ", authors))


def test_the_card_keeps_names_as_text_and_tells_no_path_or_endpoint():
    style = "<b>a</b> | [x](y) *z*\n```"
    settings = {
        "data": {"benchmark": None},
        "preset": "quick",
        "seed": 1,
        "training": {"base": "private/base"},
        "asking": {"sentences": 5},
        "teacher": {"model": "facebook/bart-base", "endpoint": "http://private.example"},
    }
    origin = Origin(settings, {"counts": {"train": {style: 1234}}}, None, 0)
    card = model_card(replace(read_manifest(GRAFT), method="recast", targets=[style]), origin, "en")
    page = MarkdownIt("gfm-like", {"linkify": False}).render(card)
    assert "<td>&lt;b&gt;a&lt;/b&gt; | [x](y) *z* ```</td>" in page
    assert page.count("<pre>") == 3 and "<b>" not in page
    assert "private" not in card and "facebook/bart-base" in card


@pytest.mark.parametrize("folder", ["models/pto", "releases/live"])
def test_the_first_releases_models_export_and_an_export_exports(tmp_path, folder):
    command("export", "--model", STORED / "format-1" / folder, "--output", "once")
    assert "the card lacks" in command("export", "--model", "once", "--output", "twice").stderr
    expected = json.loads((STORED / "format-1/rewrites.json").read_text())[folder][0]
    assert restyle.load("twice").transfer(expected["source"], expected["target"]).text == expected["text"]


def test_a_model_that_retrieves_is_refused_and_no_folder_is_overwritten(tmp_path):
    with pytest.raises(restyle.RestyleError, match="tsst may read sentences of your data"):
        command("export", "--model", STORED / "format-1/models/tsst", "--output", "shared")
    assert list(tmp_path.iterdir()) == []
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(restyle.RestyleError, match="is there already"):
        command("export", "--model", GRAFT, "--output", ".")
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_an_export_loads_from_the_hub_after_a_rate_limit(hub, exported):
    hub.folder, text = exported, "The staff were rude."
    expected = restyle.load(exported).transfer(text, "positive")
    assert restyle.load("hf://team/model").transfer(text, "positive") == expected
    hub.asked.clear()
    said = command("transfer", text, "--model", "hf://team/model", "--to", "positive").stdout
    assert (said, hub.asked) == (f"{expected.text}\n", ["/team/model/resolve/main/model.json"])
    with pytest.raises(restyle.RestyleError, match=r"cannot get model\.json of hf://team/other"):
        restyle.load("hf://team/other")


def test_a_manifest_cannot_name_a_file_outside_its_folder(tmp_path):
    folder = shutil.copytree(GRAFT, tmp_path / "model")
    fields = json.loads((folder / "model.json").read_text())
    fields["files"]["../notes.txt"] = "0"
    fields["checksum"] = replace(read_manifest(folder), files=fields["files"]).checksum
    (folder / "model.json").write_text(json.dumps(fields))
    with pytest.raises(restyle.RestyleError, match="which is outside it"):
        command("export", "--model", folder, "--output", "shared")


def test_the_card_of_a_workspaces_model_has_the_reports_score(sample_workspace, tmp_path):
    command("export", "--model", sample_workspace / "data/models/graft-fast", "--output", "shared")
    scores = pq.read_table(sample_workspace / "data/scores/graft-fast.parquet")["usable"].to_pylist()
    card = (tmp_path / "shared/README.md").read_text()
    assert f"| Usable: all three below | {100 * sum(scores) / len(scores):.1f} |" in card
    assert "That data is synthetic" in card and "| negative | " in card
