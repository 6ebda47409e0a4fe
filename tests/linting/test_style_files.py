"""`restyle check` and `restyle fix` with a style file."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from chat_server import chat_server, said
from operating import ROOT
from prompted_model import write_prompted
from typer.testing import CliRunner

from restyle import Model
from restyle.cli.app import app
from restyle.distillation.settings import ENDPOINT, MODEL
from restyle.styles.file import read_style

STYLE = """\
name: warm
description: Kind, plain words.
examples: [{before: Simply log in., after: You can sign in there.}]
terms: {log in: sign in, login: sign-in, error: problem, simply: ""}
keep: [Login Wizard]
"""
TERMS_ONLY = "--style style.yaml --terms-only"
ANSWERS = {
    "The report was sent by us.": "We sent the report.",
    "Simply press the key.": "Press the key.",
    "Kindly press the key": "Press the key",
    "Kindly press the key.": "Press the key.",
    "Kindly press the red key": "Press the red key",
}


@pytest.fixture
def restyle(write):
    write("style.yaml", STYLE)
    return lambda line: CliRunner().invoke(app, shlex.split(line, comments=True), catch_exceptions=False)


@pytest.fixture
def teacher(monkeypatch):
    """It repeats any text that it has no answer to. `options` name it."""
    for name in (MODEL, ENDPOINT):
        monkeypatch.setenv(name, "")  # so that what a command sets is undone
    with chat_server(lambda text: said(ANSWERS.get(text, text))) as server:
        server.options = f"--teacher mock --endpoint {server.url}"
        yield server


def test_a_finding_names_its_terms_and_the_place_of_the_first(restyle, write):
    write("a.md", "# Help\n\nRun `login` or the Login Wizard.\nThen **log\nin**.\n\nSimply fix an error.\n")
    result = restyle(f"check a.md {TERMS_ONLY}")
    assert result.stdout.splitlines() == [
        'a.md:4:8: has the forbidden term \'log in\': "Then log in." -> "Then sign in."',
        "a.md:7:1: has the forbidden terms 'simply', 'error': "
        '"Simply fix an error." -> "Simply fix a problem."',
    ]
    assert result.exit_code == 1


def test_fix_replaces_what_it_can_lists_the_rest_and_spares_the_style_itself(restyle, write):
    page = write("a.md", "See [Login](/login).\n\nAn error? Simply **log\nin**.\n")
    locale = write("en.json", '{"login": "Login", "b": "<a href=\\"login\\">Log</a> in, {login}"}')
    result = restyle(f"fix . {TERMS_ONLY}")
    assert page.read_text() == "See [Sign-in](/login).\n\nA problem? Simply **sign\nin**.\n"
    assert json.loads(locale.read_text()) == {"login": "Sign-in", "b": '<a href="login">Sign</a> in, {login}'}
    assert result.stdout == "a.md:3:11: has the forbidden term 'simply': \"An error? Simply log in.\"\n"
    assert (result.exit_code, Path("style.yaml").read_text()) == (1, STYLE)


def test_a_model_keeps_the_terms_of_the_style_file_that_it_was_made_from(restyle, write):
    write_prompted(Path("model"), guide=read_style(Path("style.yaml")))
    page = write("a.md", "Simply log in.")
    result = restyle("fix a.md --model model --to positive --terms-only")
    assert page.read_text() == "Simply sign in." and "forbidden term 'simply'" in result.stdout


def test_a_correction_that_has_a_forbidden_term_is_listed_as_left(restyle, write):
    page = write("a.md", "Log in to `x`.")
    result = CliRunner().invoke(app, f"fix a.md {TERMS_ONLY} --interactive", input="e\nLogin to `x`.\n")
    assert (page.read_text(), result.exit_code) == ("Login to `x`.", 1) and "1 left" in result.stderr
    assert result.stdout == "a.md:1:1: has the forbidden term 'login': \"Login to `x`.\"\n"


def test_keep_adds_to_the_styles_names(restyle, write):
    write("a.md", "Open Login.")
    assert [restyle(f"check a.md {TERMS_ONLY} {more}").exit_code for more in ("", "--keep Login")] == [1, 0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "either --model FOLDER or --style FILE"),
        ("--style bare.yaml --terms-only", "lists `terms`"),
        ("--style gone.yaml", "no style file gone.yaml"),
        ("--style a.yaml", "a.yaml:1: a style has no key"),
        (f"{TERMS_ONLY} --to cold", "is 'warm', not 'cold'"),
    ],
)
def test_an_error_has_status_2(restyle, write, options, message):
    write("bare.yaml", "name: a\ndescription: b")
    write("a.yaml", "a: b")
    result = restyle(f"check a.yaml {options}")
    assert result.exit_code == 2 and message in result.stderr


def test_terms_alone_load_no_heavy_library(restyle, write):
    write("a.md", "Log in.")
    command = [sys.executable, "-X", "importtime", "-m", "restyle", "check", "a.md", *TERMS_ONLY.split()]
    done = subprocess.run(command, capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "Sign in." in done.stdout and "yaml" in loaded
    assert not loaded & {"torch", "transformers", "py3langid", "pyarrow"}


def test_the_teacher_mends_more_and_terms_are_replaced_where_it_fails(restyle, write, teacher):
    page = write(
        "a.md", "The report was sent by us.\n\nSimply press the key.\n\nSimply log in now.\n\nHave fun.\n"
    )
    findings = json.loads(restyle(f"check a.md --style style.yaml --format json {teacher.options}").stdout)
    assert [finding["reason"] for finding in findings] == [
        "not in the style 'warm'",
        "has the forbidden term 'simply'",
        "has the forbidden terms 'simply', 'log in'",
    ]
    result = restyle(f"fix a.md --style style.yaml {teacher.options}")
    assert page.read_text() == "We sent the report.\n\nPress the key.\n\nSimply sign in now.\n\nHave fun.\n"
    assert result.exit_code == 1 and result.stdout.startswith("a.md:5:1: has the forbidden term 'simply': ")


def test_a_label_has_only_its_terms_replaced_unless_it_is_speech(restyle, write, teacher):
    label = "Kindly press the key"
    strings = {
        "label": label,
        "term": "Kindly log in",
        "stop": f"{label}.",
        "long": "Kindly press the red key",
    }
    locale, page = write("en.json", json.dumps(strings)), write("a.md", f"# {label}\n")
    speech = write("a.srt", f"1\n00:00:01,000 --> 00:00:02,000\n{label}\n"), write("a.txt", f"{label}\n")
    assert restyle(f"fix . --style style.yaml {teacher.options}").exit_code == 0
    mended = {"term": "Kindly sign in", "stop": "Press the key.", "long": "Press the red key"}
    assert (json.loads(locale.read_text()), page.read_text()) == (strings | mended, f"# {label}\n")
    assert [path.read_text().splitlines()[-1] for path in speech] == ["Press the key"] * 2


def test_a_text_is_rewritten_once_for_a_styles_contents_and_its_teacher(restyle, write, teacher, monkeypatch):
    rewritten, transfer_many = [], Model.transfer_many
    monkeypatch.setattr(Model, "transfer_many", lambda *a, **k: rewritten.append(a) or transfer_many(*a, **k))
    write("a.md", "Have fun.")

    def is_rewritten(comment="", example="Hi,Hello", name="mock"):
        write("style.yaml", f"name: warm\ndescription: Kind.\nlanguage: en\nexamples: pairs.csv\n{comment}")
        write("pairs.csv", f"before,after\n{example}\n")
        rewritten.clear()
        assert restyle(f"check a.md --style style.yaml {teacher.options} --teacher {name}").exit_code == 0
        return bool(rewritten)

    assert is_rewritten() and not is_rewritten(comment="# a note")
    assert is_rewritten(example="Hi,Welcome") and is_rewritten(name="other")


def test_the_manuals_three_commands_lead_from_a_guide_to_a_check_in_ci(restyle, write, teacher):
    blocks = re.findall(r"```\w+\n(.*?)```", (ROOT / "docs/checking.md").read_text(), re.DOTALL)
    write("style.yaml", blocks[0])
    terms, rest, in_ci = (line.removeprefix("restyle ").partition("#")[0] for line in blocks[1].splitlines())
    locale = write("locale/en.json", '{"button": "Log in"}')
    git = ["git", "-c", "user.name=a", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"]
    for step in ("init", "add .", "commit -m first", "update-ref refs/remotes/origin/main HEAD"):
        subprocess.run([*git, *step.split()], check=True, capture_output=True)
    page = write("docs/a.md", "The report was sent by us.\n")

    assert (restyle(terms).exit_code, locale.read_text()) == (0, '{"button": "Sign in"}')
    assert restyle(f"{in_ci} {teacher.options}").stdout.startswith("::error file=docs/a.md,line=1,")
    assert (restyle(f"{rest} {teacher.options}").exit_code, page.read_text()) == (0, "We sent the report.\n")
    assert restyle(f"{in_ci} {teacher.options}").exit_code == 0
