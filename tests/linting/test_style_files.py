"""`restyle check` and `restyle fix` with a style file."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from restyle.cli.app import app

STYLE = """\
name: warm
description: Kind, plain words.
examples: [{before: Simply log in., after: You can sign in there.}]
terms: {log in: sign in, login: sign-in, error: problem, simply: ""}
keep: [Login Wizard]
"""
TERMS_ONLY = "--style style.yaml --terms-only"


@pytest.fixture
def restyle(write):
    write("style.yaml", STYLE)
    return lambda line: CliRunner().invoke(app, line.split(), catch_exceptions=False)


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


def test_keep_adds_to_the_styles_names(restyle, write):
    write("a.md", "Open Login.")
    assert [restyle(f"check a.md {TERMS_ONLY} {more}").exit_code for more in ("", "--keep Login")] == [1, 0]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("", "either --model FOLDER or --style FILE"),
        ("--style bare.yaml --terms-only", "lists `terms`"),
        ("--style gone.yaml", "no style file gone.yaml"),
        ("--style a.yaml", "a.yaml:1: a style has no key"),
        (f"{TERMS_ONLY} --to cold", "is 'warm', not 'cold'"),
    ],
)
def test_an_error_has_status_2(restyle, write, options, said):
    write("bare.yaml", "name: a\ndescription: b")
    write("a.yaml", "a: b")
    result = restyle(f"check a.yaml {options}")
    assert result.exit_code == 2 and said in result.stderr


def test_terms_alone_load_no_heavy_library(restyle, write):
    write("a.md", "Log in.")
    command = [sys.executable, "-X", "importtime", "-m", "restyle", "check", "a.md", *TERMS_ONLY.split()]
    done = subprocess.run(command, capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "Sign in." in done.stdout and "yaml" in loaded
    assert not loaded & {"torch", "transformers", "py3langid", "pyarrow"}
