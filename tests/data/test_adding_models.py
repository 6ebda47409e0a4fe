"""`restyle evaluate` with a model or a release, up to the stage that scores."""

import shutil
from pathlib import Path

import pytest
from operating import ROOT

import restyle
from restyle.artifacts import layout
from restyle.artifacts.parquet import read_table, write_table
from restyle.artifacts.schemas.corpus import CASES, SENTENCES, STYLES, read_cases
from restyle.artifacts.schemas.outputs import OUTPUTS
from restyle.config.params import load_params
from restyle.errors import RestyleError
from restyle.metrics.cases import attempting_all
from restyle.releases.records import SEEN
from restyle.releases.seen import record_seen
from restyle.tasks import external
from restyle.workspace.adding import add_model, add_outputs, model_among

STORED = ROOT / "tests/compatibility"
SOURCES = [
    "The staff were rude.",
    "The soup was cold.",
    "My dirty car is slow to start.",
    "Awful zebra!",
]


def write_cases(sources, style="negative", target="positive"):
    cases = [{"source": source, "style": style, "target": target, "references": []} for source in sources]
    write_table(layout.TEST_CASES, CASES, cases)
    write_table(layout.STYLES, STYLES, [{"style": name, "language": "en"} for name in (style, target)])


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / layout.PARAMS, tmp_path)
    shutil.copytree(STORED / "format-2/releases", layout.RELEASES, symlinks=True)
    write_cases(SOURCES)


def added(model):
    add_model(load_params(), "old", model_among([Path(model)]))
    return staged()


def staged():
    external.run(load_params(), "old")
    return read_table(layout.OUTPUTS / "old.parquet", OUTPUTS).to_pydict()


@pytest.mark.parametrize("model", ["1", "0001", "releases/live"])
def test_a_release_gives_its_outputs_and_its_attempts(model):
    rows, release = added(model), restyle.load("releases/0001")
    for column, writer in (("output", release), ("attempt", attempting_all(release))):
        assert rows[column] == [rewrite.text for rewrite in writer.transfer_many(SOURCES, "positive")]
    assert SOURCES != rows["output"] != rows["attempt"]


def test_the_rewrites_outlast_the_model_and_follow_their_sources():
    rows = added("1")
    shutil.rmtree(layout.RELEASES)
    write_cases(SOURCES[::-1])
    assert staged() == {column: values[::-1] for column, values in rows.items()}
    (layout.ADDED / "old.parquet").unlink()
    with pytest.raises(RestyleError, match="is missing: fetch it with `dvc pull`"):
        staged()


def test_a_style_may_be_spelt_in_another_case_but_must_be_one_that_the_model_writes():
    write_cases(SOURCES, "Negative", "Positive")
    assert added(STORED / "format-1/releases/0001")["target"] == ["Positive"] * len(SOURCES)
    write_cases(SOURCES, "plain", "formal")
    with pytest.raises(RestyleError, match="does not write 'formal'"):
        added("1")


def test_the_entry_says_how_many_test_cases_the_model_has_learnt_from():
    folder = shutil.copytree("releases/0001", Path("copy"), ignore=shutil.ignore_patterns(SEEN))
    added(folder)
    entry = load_params().external["old"]
    assert entry.model and entry.seen is None

    learnt = [["the", "soup", "was", "cold", "."], ["awful", "zebra", "!"], ["something", "else"]]
    write_table(layout.TRAIN, SENTENCES, [{"words": words} for words in learnt])
    record_seen([layout.TRAIN], folder / SEEN)
    added(folder)
    assert load_params().external["old"].seen == 2

    add_outputs(load_params(), "old", [layout.OUTPUTS / "old.parquet"])
    assert load_params().external["old"].model is None
    assert staged()["attempt"] == [None] * len(read_cases())


@pytest.mark.parametrize(
    ("paths", "error"),
    [
        (["7"], "there is no file or release 7; the releases on disk are: 1$"),
        (["1", "params.yaml"], "Give a model or a release alone"),
        (["releases"], "is not a model, but holds these: 0001"),
        (["1"], "seen.parquet is damaged"),
    ],
)
def test_what_is_not_one_whole_model_is_refused_and_changes_nothing(paths, error):
    Path("releases/0001", SEEN).write_text("lost")
    before = layout.PARAMS.read_text()
    with pytest.raises(RestyleError, match=error):
        add_model(load_params(), "old", model_among(list(map(Path, paths))))
    assert layout.PARAMS.read_text() == before and not layout.ADDED.exists()


def test_a_file_that_is_named_by_a_number_is_a_file():
    Path("1").touch()
    assert model_among([Path("1")]) is None
