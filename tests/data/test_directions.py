import os

import pytest
from operating import ROOT, sample_rows, write_rows

from restyle.artifacts import layout
from restyle.artifacts.parquet import read_table, write_table
from restyle.artifacts.schemas.corpus import CASES, STYLES, read_cases, read_targets
from restyle.artifacts.schemas.outputs import OUTPUTS
from restyle.config.params import load_params
from restyle.corpora.benchmarks import load_benchmark
from restyle.corpora.directions import toward
from restyle.corpora.downloads import fetch
from restyle.corpora.settings import External
from restyle.errors import RestyleError
from restyle.models.graft.self_training import choose_problems
from restyle.tasks import external, preprocess
from restyle.tasks.inputs import read_corpus
from restyle.workspace.creating import create_workspace


@pytest.fixture
def table(tmp_path):
    rows = [(text, ("no", "curt", "warm")[number % 3]) for number, (text, _) in enumerate(sample_rows(600))]
    write_rows(tmp_path / "rows.csv", rows)
    return tmp_path / "rows.csv"


def test_only_the_wanted_styles_are_targets_of_cases_and_of_training(table, monkeypatch):
    create_workspace(table.parent / "work", files=[table], to=["WARM", "no"], keeps="meaning")
    monkeypatch.chdir(table.parent / "work")
    preprocess.run(params := load_params())
    assert (read_targets(), params.keeps) == (["no", "warm"], "meaning")
    wanted = {("curt", "no"), ("curt", "warm"), ("no", "warm"), ("warm", "no")}
    for path in (layout.DEV_CASES, layout.TEST_CASES):
        assert {(case.style, case.target) for case in read_cases(path)} == wanted
    corpus = read_corpus()
    problems = choose_problems([[(5, 6)]] * 3, 30, 0, 0, corpus.unwanted)
    assert {(corpus.styles[problem.source], corpus.styles[problem.target]) for problem in problems} == wanted


def test_an_unknown_target_is_named_and_leaves_nothing(table):
    with pytest.raises(RestyleError, match="no style 'civil'; it has 'curt', 'no', 'warm'"):
        create_workspace(table.parent / "work", files=[table], to=["civil"])
    assert not (table.parent / "work").exists()


@pytest.mark.skipif("RESTYLE_DATA" not in os.environ, reason="RESTYLE_DATA is not set")
def test_a_published_system_is_scored_on_the_wanted_direction_alone(tmp_path, monkeypatch):
    dataset = toward(load_benchmark("yelp"), ["positive"])
    params = load_params(ROOT / "params.yaml")
    data = params.data.model_copy(update={"benchmark": "yelp"})
    params = params.model_copy(
        update={"data": data, "external": {"published-dualrl": External(kind="published")}}
    )
    expected = fetch("published/yelp/dualrl.0").read_text().splitlines()
    monkeypatch.chdir(tmp_path)
    write_table(layout.STYLES, STYLES, [{"style": style} for style in dataset.styles])
    write_table(layout.TEST_CASES, CASES, [case._asdict() for case in dataset.test_cases])
    external.run(params, "published-dualrl")
    assert read_table(layout.OUTPUTS / "published-dualrl.parquet", OUTPUTS)["output"].to_pylist() == expected
