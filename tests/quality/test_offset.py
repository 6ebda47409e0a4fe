"""The offset that verdicts give a method's quality: its fit, and what a model does with it."""

from dataclasses import replace

import pytest
from chat_server import chat_server, said
from prompted_model import write_prompted
from scipy.special import expit, logit

import restyle
from restyle.distillation.settings import ENDPOINT
from restyle.metrics.cases import attempting_all
from restyle.metrics.quality_offset import fit_offset
from restyle.metrics.verdicts import Verdict
from restyle.quality.estimator import GUARDED
from restyle.rewriting.folder import read_manifest, seal
from restyle.styles.guide import Example, StyleGuide

GUIDE = StyleGuide(
    name="positive",
    description="Glad.",
    examples=(Example("The bed was dirty.", "The bed was clean."),),
    terms={"cheap": ""},
)


def verdicts(count, accepted, quality=0.8, **fields):
    given = Verdict("", "Good.", "positive", False, "ann", "train", qualities=[("graft", quality)])
    return [given._replace(source=f"Bad {n}.", accepted=n < accepted, **fields) for n in range(count)]


@pytest.mark.parametrize(
    ("count", "accepted", "offset"), [(50, 10, -2.5), (50, 39, 0), (50, 41, 0), (50, 50, 2), (9, 0, 0)]
)
def test_it_brings_the_quality_near_the_share_that_is_accepted(count, accepted, offset):
    assert fit_offset(verdicts(count, accepted), "graft") == offset


def test_only_a_methods_own_edits_count_and_each_once():
    assert fit_offset(verdicts(50, 0), "recast") == 0
    assert fit_offset(verdicts(50, 0, qualities=None), "graft") == 0
    assert fit_offset([v._replace(output=v.source) for v in verdicts(50, 0)], "graft") == 0
    assert fit_offset(verdicts(50, 50, GUARDED), "graft") == fit_offset(verdicts(50, 0, 1.0), "graft") == 0
    by_all = [verdict for rater in "abcd" for verdict in verdicts(10, 2, rater=rater)]
    assert fit_offset(by_all, "graft") == fit_offset(verdicts(10, 2), "graft") < 0


def test_a_models_verdicts_count_while_peoples_are_few():
    by_model = verdicts(100, 0, model_labelled=True)
    assert fit_offset([*by_model, *verdicts(19, 15)], "graft") < 0
    assert fit_offset([*by_model, *verdicts(20, 16)], "graft") == 0


@pytest.fixture(params=[None, GUIDE], ids=["checker", "estimator"])
def rewrite(request, tmp_path, monkeypatch):
    """Of a text, by a model with that offset whose teacher gives that reply."""
    with chat_server(said) as teacher:
        monkeypatch.setenv(ENDPOINT, teacher.url)
        folder = write_prompted(tmp_path / "model", guide=request.param)
        manifest = read_manifest(folder)

        def rewritten(offset, text, reply, *, leave_alone=True):
            teacher.reply = lambda _: said(reply)
            (folder / "model.json").unlink()
            seal(folder, replace(manifest, quality_offset=offset))
            model = restyle.load(folder)
            return (model if leave_alone else attempting_all(model)).transfer(
                text, "positive", min_quality=0.15
            )

        yield rewritten


def test_it_moves_the_quality_and_the_status_but_not_the_text(rewrite):
    plain, lower, higher = (rewrite(o, "The room was dirty.", "The room was clean.") for o in (None, -5, 1))
    assert plain.text == lower.text == higher.text == "The room was clean."
    assert (plain.status, lower.status, bool(lower.problems)) == ("changed", "failed", True)
    for moved, offset in ((lower, -5), (higher, 1)):
        assert moved.quality == pytest.approx(expit(logit(plain.quality) + offset), abs=0.003)
        assert [each.quality for each in moved.alternatives if each.chosen] == [moved.quality]


def test_it_lifts_nothing_that_broke_a_guard(rewrite):
    found = rewrite(5, "The room was dirty?", "The room was clean.", leave_alone=False)
    assert (found.text, found.status) == ("The room was clean.", "failed")
    assert max(each.quality for each in (found, *found.alternatives)) <= GUARDED


@pytest.mark.parametrize("rewrite", [GUIDE], indirect=True, ids=["estimator"])
def test_it_leaves_a_forbidden_term_an_unchecked_text_an_unchanged_one_and_an_example(rewrite):
    for offset, text, reply, status in [
        (5, "The cheap room was dirty.", "The cheap room was clean.", "failed"),
        (5, "The room was dirty.", "The room was 99.", "failed"),
        (-5, "The room was clean.", "The room was clean.", "already"),
        (-5, "The bed was dirty. The bed was dirty.", "", "changed"),
    ]:
        found = rewrite(offset, text, reply)
        assert (found, found.status) == (rewrite(None, text, reply), status)
