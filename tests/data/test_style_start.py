"""What `init` makes of a style file, and what the stages make of a later change to it."""

import shutil
from pathlib import Path

import pytest
import yaml
from operating import change_settings

from restyle.artifacts import layout
from restyle.artifacts.disk import read_json
from restyle.artifacts.schemas.corpus import read_cases
from restyle.artifacts.schemas.pairs import read_pairs
from restyle.cli.app import app
from restyle.config.params import load_params
from restyle.errors import RestyleError
from restyle.tasks import preprocess, prompts
from restyle.workspace.upgrading import upgrade

SERVED = ("--teacher", "mock", "--endpoint", "http://127.0.0.1:9/v1")  # which is never asked
GOOD = "We saved your work."


@pytest.fixture
def examples(reviews):
    sides = ([text for text, _ in reviews(14, style)] for style in ("grim", "fine"))
    return [(GOOD, GOOD), *zip(*sides, strict=True)]


@pytest.fixture
def write_style(tmp_path, examples):
    def write(examples=examples, **fields):
        if not isinstance(examples, str):
            examples = [{"before": before, "after": after} for before, after in examples]
        fields = {"name": "House", "description": "Plain and warm.", "examples": examples} | fields
        (tmp_path / "house.yaml").write_text(yaml.safe_dump(fields))

    write()
    return write


@pytest.fixture
def start(init, write_style, write_csv, reviews):
    def start(*options, texts=40):
        write_csv([row[:1] for row in reviews(texts, "odd")], "texts.csv", ["text"])
        data = ["--data", "texts.csv"] * bool(texts)
        return init("--style", "house.yaml", *data, *SERVED, *options).output

    return start


def staged():
    """The guide that models will carry, and the teacher's prompt."""
    params = load_params()
    preprocess.run(params)
    prompts.run(params)
    [prompt] = read_json(layout.PROMPTS)["prompts"]
    return read_json(layout.STYLE), prompt


def linked():
    return {
        str(path.relative_to(layout.RAW_STYLE)) for path in layout.RAW_STYLE.rglob("*") if path.is_symlink()
    }


@pytest.mark.parametrize(("texts", "system"), [(12, "prompted"), (206, "prompted"), (500, "recast")])
def test_the_texts_are_rewritten_into_the_style_and_every_example_is_learnt(start, examples, texts, system):
    start(texts=texts)
    (guide, prompt), params = staged(), load_params()
    assert (params.release.system, params.data.style_file) == (system, "house.yaml")
    assert {(case.style, case.target) for case in read_cases()} == {("original", "House")}
    assert all("odd" in case.source for case in read_cases())
    assert [pair[:2] for pair in read_pairs(layout.GIVEN_PAIRS)] == examples[1:]
    assert guide["examples"] == list(map(list, examples))
    assert prompt["description"] == "House: Plain and warm"
    assert {*map(tuple, prompt["examples"])} == {*examples[1:13]}
    assert "Plain" not in layout.PARAMS.read_text()


def test_with_no_texts_some_examples_are_held_out_and_no_model_has_those(start, examples):
    assert "of the style's examples are held out" in start(texts=0)
    guide, prompt = staged()
    tested = {case.source for case in read_cases()}
    assert tested and tested < dict(examples).keys()
    assert tested.isdisjoint(dict([*guide["examples"], *prompt["examples"]]))
    assert len(guide["examples"]) >= 8


def test_a_style_may_have_no_example_or_only_unchanged_ones(start, write_style):
    write_style([])
    start()
    assert staged()[1]["examples"] == []
    write_style([(GOOD, GOOD)])
    _, prompt = staged()
    assert (prompt["examples"], prompt["samples"]) == ([], [GOOD])


def test_examples_that_the_teacher_would_never_see_are_refused(start):
    start()
    with pytest.raises(RestyleError, match="a style file takes corrections itself"):
        app(["preview"], standalone_mode=False)
    layout.EXAMPLES.write_text("style,source,target,rewrite\noriginal,Go.,House,Do go.\n")
    with pytest.raises(RestyleError, match="shown only the style file's examples"):
        staged()


def test_a_corrected_test_sentence_is_learnt_and_no_longer_tested(start, write_style, examples):
    start(texts=120)
    _, before = staged()
    first, second, *others = (case.source for case in read_cases())
    corrections = [(first, "An older correction."), (first, "It felt new."), (f"Hello. {second}", "Hi.")]
    write_style([*examples, *corrections])
    guide, after = staged()
    assert [case.source for case in read_cases()] == others
    assert guide["examples"][-2:] == list(map(list, corrections[1:]))
    assert [pair.output for pair in read_pairs(layout.GIVEN_PAIRS) if pair.source == first] == [
        "It felt new."
    ]
    assert after == before, "the teacher's cached answers still count"


def test_pairs_may_join_and_name_the_other_style(start, write_csv, reviews):
    sides = ([text for text, _ in reviews(5, style, 50)] for style in ("dull", "bright"))
    write_csv(zip(*sides, strict=True), "more.csv", ["draft", "house"])
    start("--pairs", "more.csv", texts=120)
    assert staged()[1]["direction"] == ["draft", "House"]
    assert len(read_pairs(layout.GIVEN_PAIRS)) == 14 + 5


def test_the_language_is_the_files(start, write_style):
    write_style(language="de")
    start()
    assert load_params().data.language == "de"


def test_texts_in_another_language_than_the_default_get_a_warning(init, write_style, write_csv):
    write_style([])
    rows = [[f"Die Rechnung Nummer {number} wurde gestern leider nicht bezahlt."] for number in range(20)]
    write_csv(rows, "texte.csv", ["text"])
    assert (
        "put `language: de` in house.yaml"
        in init("--style", "house.yaml", "--data", "texte.csv", *SERVED).output
    )


def test_the_link_follows_the_table_that_the_file_names(start, write_style, write_csv, examples, tmp_path):
    (tmp_path / "tables").mkdir()
    write_csv(examples, "first.csv", ["before", "after"])
    write_csv(examples[:11], "tables/second.csv", ["before", "after"])
    write_style("first.csv")
    start()
    assert (linked(), len(staged()[0]["examples"])) == ({"house.yaml", "first.csv"}, 15)

    write_style("tables/second.csv")
    with pytest.raises(RestyleError, match=r"no link to .*second\.csv.*restyle run"):
        staged()
    (tmp_path / "first.csv").unlink()
    upgrade(Path())
    assert (linked(), len(staged()[0]["examples"])) == ({"house.yaml", "tables/second.csv"}, 11)
    assert layout.RAW_LINK.exists()


@pytest.mark.parametrize("copies", [False, True])
def test_a_workspace_may_move_or_hold_copies(
    start, write_style, write_csv, examples, tmp_path, monkeypatch, copies
):
    (tmp_path / "tables").mkdir()
    write_csv(examples, "tables/pairs.csv", ["before", "after"])
    write_style("tables/pairs.csv")
    start()
    before, moved = staged(), tmp_path / "far/away"
    shutil.copytree(tmp_path / "w", moved, symlinks=not copies, ignore=shutil.ignore_patterns(".restyle"))
    if copies:
        (tmp_path / "tables/pairs.csv").unlink()
    monkeypatch.chdir(moved)
    upgrade(moved)
    assert staged() == before


@pytest.mark.parametrize(
    ("fields", "cause", "settings"),
    [
        (
            {"name": "brand"},
            "calls its style 'brand'",
            {"data.small_start.styles": ["brand"], "data.to": ["brand"]},
        ),
        ({"language": "de"}, "has the language de", {"data.language": "de"}),
    ],
)
def test_a_new_name_or_language_must_be_in_the_settings_too(start, write_style, fields, cause, settings):
    start()
    write_style(**fields)
    with pytest.raises(RestyleError, match=cause):
        staged()
    change_settings(Path(), settings)
    assert staged()[0].items() >= fields.items()


@pytest.mark.parametrize(
    ("options", "fields", "cause"),
    [
        (["--benchmark", "sample"], {}, "--benchmark does not go with --style"),
        (["--describe", "House=Kind"], {}, "--describe does not go with --style"),
        (["--to", "House"], {}, "--to does not go with --style"),
        (["--language", "de"], {}, "put `language: CODE` in the file"),
        (["--style", "texts.csv"], {}, "ends in .yaml"),
        (["--style", "other.yaml"], {}, "other.yaml"),
        (["--pairs", "pairs.csv"], {}, "must be 'House' and one other, not 'grim' and 'fine'"),
        (["--data", "pairs.csv"], {"examples": "pairs.csv"}, "would be read as data too"),
        ([], {"terms": ["login"]}, r"house\.yaml:\d+"),
        ([], {"name": "Original"}, "another name"),
        ([], {"examples": [("Go away.", "Please go.")]}, "too few to hold some out.* with --data"),
    ],
)
def test_a_mistake_is_named_and_leaves_nothing(
    start, write_style, write_csv, examples, tmp_path, options, fields, cause
):
    write_style(**fields)
    write_csv(examples, "pairs.csv", ["grim", "fine"])
    with pytest.raises(RestyleError, match=cause):
        start(*options, texts=0)
    assert not (tmp_path / "w").exists()
