"""What holds for any text, whatever a method does: against a hostile one, and against each real one."""

import subprocess
import sys

import pytest
import torch
from fake_model import editing, model_of
from hypothesis import given, settings
from hypothesis import strategies as st
from promises import (
    KEEP,
    MARKS,
    PLAIN,
    PROTECTED,
    check_edits,
    check_promises,
    facts,
    marked_up,
    spaces,
    texts,
    words,
)
from rewriters import Hostile, Reckless

import restyle
from restyle.artifacts import layout
from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.outputs import OUTPUTS
from restyle.metrics.cases import attempting_all
from restyle.text.tokens import treebank
from restyle.text.view import View
from restyle.text.words import Draft, WordEdit, apply_edits

WORD_EDITORS = ("graft", "pto", "tsst")


@settings(max_examples=200)
@given(st.lists(texts, max_size=3), st.floats(0, 1))
def test_promises_hold_against_a_hostile_method(batch, strength):
    check_promises(editing(Hostile()), batch, strength)


@settings(max_examples=200)
@given(st.lists(st.text(max_size=4) | words | spaces | st.sampled_from(MARKS)).map("".join), st.floats(0, 1))
def test_edits_are_exact_on_any_text(text, strength):
    check_edits(editing(Hostile()).transfer(text, "positive", strength=strength))


@settings(max_examples=300)
@given(st.lists(texts, max_size=3), st.floats(0, 1))
def test_promises_hold_against_a_method_that_rewrites_whole_sentences(batch, strength):
    for rewrite in model_of(Reckless()).transfer_many(batch, "positive", strength=strength, keep=KEEP):
        check_edits(rewrite)
        for span in (span.removeprefix("at ") for span in PROTECTED):
            assert rewrite.text.count(span) >= rewrite.source.count(span)
        assert facts(rewrite.text) == facts(rewrite.source)


needing_no_repair = st.sampled_from([word for word in PLAIN if word not in ("a", "an")])


@given(
    st.lists(needing_no_repair, min_size=2, max_size=12),
    st.lists(needing_no_repair, max_size=3),
    st.integers(0, 12),
    st.integers(0, 2),
)
def test_tokenised_text_gets_the_methods_own_words(middle, new, start, length):
    source = (*middle, "soup", ",", "it", "'s", "$", "_num_", ".")
    start = min(start, len(middle))
    edits = (WordEdit(start, min(start + length, len(middle)), tuple(new)),)

    class Given:
        def style_logits(self, sentences):
            return torch.zeros(len(sentences), 2)

        def rewrite(self, requests, strength):
            return [Draft(edits)]

    text = editing(Given()).transfer(" ".join(source), "positive").text
    assert text == treebank(text) == " ".join(apply_edits(source, edits))


@pytest.fixture(scope="module", params=WORD_EDITORS)
def system(request):
    return request.param


@pytest.fixture(scope="module")
def real_model(sample_workspace, system):
    return restyle.load(sample_workspace / layout.MODELS / system)


@pytest.mark.slow
@settings(max_examples=15)
@given(batch=st.lists(texts, min_size=1, max_size=3), strength=st.floats(0, 1))
def test_promises_hold_for_each_method(real_model, batch, strength):
    check_promises(real_model, batch, strength)


@pytest.mark.slow
@settings(max_examples=15)
@given(text=marked_up)
def test_each_method_keeps_markup(real_model, text):
    rewrite = attempting_all(real_model).transfer(text, "positive")
    assert View.of(rewrite.text).structure == View.of(text).structure
    check_edits(rewrite)


@pytest.mark.slow
def test_the_library_gives_the_outputs_that_were_evaluated(sample_workspace, system, real_model):
    for row in read_table(sample_workspace / layout.OUTPUTS / f"{system}.parquet", OUTPUTS).to_pylist()[::10]:
        rewrite = real_model.transfer(row["source"], row["target"])
        assert rewrite.quality == pytest.approx(row["quality"], abs=0.001)
        assert (rewrite.text, rewrite.status, rewrite.confidence) == (
            row["output"],
            row["status"],
            row["confidence"],
        )


@pytest.mark.slow
def test_more_strength_changes_more_words(sample_workspace, system):
    # The checker heeds strength too, and would hide a method that does not.
    model = attempting_all(restyle.load(sample_workspace / layout.MODELS / system))
    faint = [
        f"{who} {what} {when}."
        for who in ("We", "They", "My friend")
        for what in ("ordered the soup", "waited for a table", "found the bread cold and the staff slow")
        for when in ("today", "again", "but it was not very good")
    ]
    weakest, strongest = (
        sum(
            len(rewrite.edits)
            for to in model.styles
            for rewrite in model.transfer_many(faint, to, strength=strength)
        )
        for strength in (0, 1)
    )
    assert weakest < strongest


@pytest.mark.slow
def test_a_first_rewrite_imports_none_of_the_pipeline(sample_workspace):
    program = f"""
import sys, restyle
assert "torch" not in sys.modules
for name in {WORD_EDITORS}:
    model = restyle.load("data/models/" + name)
    model.transfer("The soup was cold.", model.styles[1])
print(*{{"prefect", "dvc", "pyserini", "duckdb", "transformers"}} & set(sys.modules))
"""
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=sample_workspace, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout.strip()) == (0, ""), done.stderr
