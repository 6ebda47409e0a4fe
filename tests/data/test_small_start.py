"""What `init` makes of a description, a few examples or a few pairs."""

from collections import Counter
from contextlib import chdir
from types import SimpleNamespace

import psutil
import pytest

from restyle.config.params import load_params
from restyle.corpora.preparing import load_dataset
from restyle.errors import RestyleError
from restyle.workspace import creating


@pytest.fixture
def start(tmp_path, reviews, write_csv, monkeypatch):
    """`rows` counts each label's. The workspace's settings, and its corpus as `preprocess` will read it."""
    monkeypatch.setattr(creating, "initialise_repository", lambda root: None)

    def start(rows=None, inbox=0, pairs=0, gigabytes=16, **options):
        monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=gigabytes * 1e9))
        labelled = [
            (text, label) for label, n in (rows or {}).items() for text, _ in reviews(n, label or "so")
        ]
        files = [write_csv(labelled)] if labelled else []
        files += [write_csv([row[:1] for row in reviews(inbox, "odd")], "inbox.csv", ["Message"])] * bool(
            inbox
        )
        sides = [[text for text, _ in reviews(pairs, style)] for style in ("grim", "fine")]
        paired = [write_csv(zip(*sides, strict=True), "pairs.csv", ["grim", "fine"])] * bool(pairs)
        creating.create_workspace(tmp_path / "w", files=files, pairs=paired, **options)
        with chdir(tmp_path / "w"):
            return (params := load_params()), load_dataset(params.data)

    return start


def directions(dataset):
    return {(case.style, case.target) for case in dataset.test_cases}


def trained_on(dataset):
    return Counter(dataset.train["style"].to_pylist())


def test_a_description_and_texts_with_no_label(start):
    params, dataset = start(inbox=500, describe={"Warm": "Kind and brief"})
    assert (params.release.system, list(params.systems)) == ("recast", ["recast", "prompted", "cascade"])
    assert (directions(dataset), set(trained_on(dataset))) == ({("original", "Warm")}, {"original"})


def test_a_common_styles_name_is_description_enough(start):
    assert directions(start(inbox=50, to=["polite"])[1]) == {("original", "polite")}


def test_few_pairs_are_all_learnt_from_where_other_texts_can_be_held_out(start):
    _, dataset = start(pairs=20, inbox=500, to=["Fine"])
    assert (len(dataset.pairs), trained_on(dataset)["fine"]) == (20, 20)
    assert (dataset.styles, directions(dataset)) == (("fine", "grim"), {("grim", "fine")})


def test_with_no_direction_given_texts_with_no_label_go_into_each_style(start):
    _, dataset = start({"grim": 20, "fine": 20, "": 400})
    assert directions(dataset) == {("original", "fine"), ("original", "grim")}
    assert trained_on(dataset)["grim"] == trained_on(dataset)["fine"] == 20


def test_examples_of_one_style_are_the_target(start):
    assert directions(start({"fine": 20}, inbox=400)[1]) == {("original", "fine")}


@pytest.mark.parametrize("size", range(10, 22, 3))
@pytest.mark.parametrize("paired", [True, False])
def test_a_few_rows_alone_leave_some_to_test_on_and_the_teacher_rewrites(start, size, paired):
    params, dataset = start(pairs=size) if paired else start({"grim": size, "fine": size})
    assert list(params.systems) == [params.release.system] == ["prompted"]
    assert directions(dataset) == {("grim", "fine"), ("fine", "grim")}
    assert {case.source for case in dataset.test_cases}.isdisjoint(dataset.train["text"].to_pylist())


def test_a_corpus_too_small_to_learn_from_keeps_its_systems_and_gains_the_teacher(start):
    params, _ = start({"grim": 150, "fine": 150})
    assert (params.is_small_start, list(params.systems)) == (False, ["graft", "pto", "tsst", "prompted"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"inbox": 200}, "has no label column.* with --describe"),
        ({"inbox": 200, "to": ["salty"]}, "'salty' has no rows: say what it is with --describe"),
        ({"rows": {"grim": 20, "fine": 20, "fnie": 2}}, r"'fnie' \(first at .*line 42\) has 2 rows"),
        ({"rows": {"grim": 105, "fine": 105, "fnie": 20}}, "'fnie' .* needs 100"),
        ({"rows": {"grim": 200, "fine": 200}, "inbox": 200}, r"inbox\.csv has no label column"),
        ({"rows": {"polite": 20}, "inbox": 200, "describe": {"polte": "Kind"}}, "did you mean 'polite'"),
        ({"inbox": 200, "to": ["polite"], "gigabytes": 4}, "too few for a teacher. Name a served one"),
        (
            {"inbox": 200, "to": ["polite"], "endpoint": "http://127.0.0.1/v1?key=k"},
            "put the key in RESTYLE_TEACHER_KEY$",
        ),
    ],
)
def test_a_likely_slip_is_named_and_leaves_nothing(start, tmp_path, options, cause):
    with pytest.raises(RestyleError, match=cause):
        start(**options)
    assert not (tmp_path / "w").exists()


def test_labels_that_are_not_the_described_style_count_as_none(start):
    _, dataset = start({f"topic {name}": 30 for name in "abcdefghijkl"}, describe={"Warm": "Kind"})
    assert directions(dataset) == {("original", "Warm")}


def test_a_description_alone_picks_no_direction(start):
    assert len(directions(start({"grim": 20, "fine": 20}, describe={"fine": "Light"})[1])) == 2


def test_new_rows_change_no_old_ones_style(start, tmp_path, reviews, write_csv):
    params, before = start(inbox=300, describe={"Warm": "Kind"})
    write_csv(reviews(12, "blunt") + reviews(12, "warm"), "w/data/raw/more.csv", ("message", "label"))
    with chdir(tmp_path / "w"):
        after = load_dataset(params.data)
    assert (after.styles, trained_on(after)["Warm"]) == (("original", "Warm"), 12)
    assert {case.source for case in before.test_cases} <= {case.source for case in after.test_cases}
