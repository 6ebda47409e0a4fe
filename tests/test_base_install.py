"""What `pip install .` gives without an extra. These processes can import only what that would install."""

import json
import os
import re
import subprocess
import sys
import tomllib
from importlib.metadata import distribution, packages_distributions, requires

import httpx
import pytest
from chat_server import chat_server
from operating import PATIENCE, ROOT
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from prompted_model import cleaner, write_prompted

from restyle.runtime import extras

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
STORED = ROOT / "tests/compatibility"
GRAFT = STORED / "format-2/releases/live"
FRENCH_DISH = "The café was awful and the crème brûlée too."
PYTHON = (sys.executable, "-S")  # without its site-packages

# In one process, which imports torch once.
COMMANDS = """\
import json, sys
from restyle.cli.app import app
for arguments in json.loads(sys.argv[1]):
    assert not app(arguments, standalone_mode=False), arguments
"""


def installed_with(requirements):
    """The distributions that pip would install here."""
    names, waiting = set(), list(requirements)
    while waiting:
        requirement = Requirement(waiting.pop())
        name = canonicalize_name(requirement.name)
        if name not in names and (not requirement.marker or requirement.marker.evaluate({"extra": ""})):
            names.add(name)
            waiting += requires(name) or ()
    return names


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    """The environment of such a process."""
    packages = tmp_path_factory.mktemp("packages")
    for installed in map(distribution, {"restyle", *installed_with(PROJECT["dependencies"])}):
        for name in {file.parts[0] for file in installed.files} - {
            "..",
            *(path.name for path in packages.iterdir()),
        }:
            (packages / name).symlink_to(installed.locate_file(name))
    return os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT), str(packages)])}


def python(*arguments, **options):
    return subprocess.run([*PYTHON, *arguments], capture_output=True, text=True, timeout=PATIENCE, **options)


def test_it_has_nothing_of_the_pipeline():
    heavy = {"dask", "distributed", "duckdb", "dvc", "kenlm", "matplotlib", "prefect", "pyserini"}
    assert not installed_with(PROJECT["dependencies"]) & heavy


def test_the_modules_that_are_looked_for_are_those_of_the_extra():
    providers = packages_distributions()
    sought = {canonicalize_name(name) for module in extras.TRAIN_MODULES for name in providers[module]}
    assert sought == {Requirement(line).name for line in PROJECT["optional-dependencies"]["train"]}


def test_it_rewrites_with_every_kind_of_model_and_file_and_exports(base, tmp_path):
    english = [
        GRAFT,
        *(STORED / name for name in ("format-1/models/pto", "format-1/models/tsst", "recast-2", "recast-3")),
    ]
    english += [write_prompted(tmp_path / "prompted"), write_prompted(tmp_path / "cascade", in_cascade=True)]
    texts = dict.fromkeys(english, "The room was dirty.") | {STORED / "splice-2": "面条很难吃。"}
    transfer = ["transfer", "--to=positive"]
    commands = [[*transfer, text, f"--model={model}", "--json"] for model, text in texts.items()]
    suffixes = ("csv", "tsv", "jsonl", "parquet", "xlsx")
    (tmp_path / "in.csv").write_text(f"text\n{FRENCH_DISH}\n", "windows-1252")
    for suffix in suffixes:
        from_table = [*transfer, f"--model={GRAFT}", "--text=text"]
        commands.append([*from_table, "--input=in.csv", f"--output=out.{suffix}"])
        commands.append([*from_table, f"--input=out.{suffix}", f"--output=from-{suffix}.jsonl"])
    commands.append(["export", f"--model={STORED / 'export-2'}", "--output=shared"])
    (film := tmp_path / "film.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nThe room was dirty.\n")
    commands.append(["fix", "film.srt", f"--model={GRAFT}", "--to=positive", "--min-quality=0"])
    with chat_server(cleaner) as teacher:
        environment = base | {"RESTYLE_TEACHER_ENDPOINT": teacher.url, "XDG_CACHE_HOME": str(tmp_path)}
        done = python("-c", COMMANDS, json.dumps(commands), cwd=tmp_path, env=environment)
    assert done.returncode == 0, done.stderr
    rewrites = [json.loads(line) for line in done.stdout.splitlines()[: len(texts)]]
    assert [rewrite["source"] for rewrite in rewrites] == list(texts.values())
    assert all(rewrite["edits"] for rewrite in rewrites) and teacher.requests
    for suffix in suffixes:
        row = json.loads((tmp_path / f"from-{suffix}.jsonl").read_text())
        assert row["text"] == FRENCH_DISH != row["output"] == row["output_2"]
    assert (tmp_path / "shared/README.md").exists()
    assert "dirty" not in film.read_text()


def test_it_serves(base, tmp_path):
    command = [*PYTHON, "-m", "restyle", "serve", "--port=0", f"--model={GRAFT}"]
    with subprocess.Popen(command, cwd=tmp_path, env=base, stderr=subprocess.PIPE, text=True) as server:
        try:
            line = server.stderr.readline()
            address = re.search(r"http://127\.0\.0\.1:\d+", line)
            assert address, line
            with httpx.Client(base_url=address[0], timeout=PATIENCE, trust_env=False) as client:
                reply = client.post("/transfer", json={"texts": ["The staff were rude."], "to": "positive"})
                assert reply.json()["rewrites"][0]["edits"]
                assert client.get("/").status_code == 200
        finally:
            server.terminate()


def test_it_shows_settings_and_releases(base, tmp_path):
    (tmp_path / "params.yaml").write_bytes((ROOT / "params.yaml").read_bytes())
    commands = [["config", "seed"], ["releases"], ["run", "--help"]]
    done = python("-c", COMMANDS, json.dumps(commands), cwd=tmp_path, env=base)
    assert done.returncode == 0, done.stderr
    assert all(text in done.stdout for text in ("seed: ", "There is no release", "Train, evaluate"))


@pytest.mark.parametrize(
    ("arguments", "purpose"),
    [
        ("init new --benchmark sample", "`restyle init`"),
        ("evaluate outputs.txt --name mine", "`restyle evaluate`"),
        ("experiment list", "`restyle experiment list`"),
        ("experiment run tsst-table-2", "`restyle experiment run`"),
        ("ratings import sheet.csv", "`restyle ratings import`"),
        *((name, f"`restyle {name}`") for name in ("preview", "run", "report", "retrain", "ratings export")),
        ("transfer Hi --model model --to positive --output out.txt --workers 2", "--workers"),
    ],
)
def test_what_needs_the_extra_names_it_in_one_line_and_writes_nothing(base, tmp_path, arguments, purpose):
    (tmp_path / "model").symlink_to(GRAFT)
    done = python("-m", "restyle", *arguments.split(), cwd=tmp_path, env=base)
    assert done.returncode == 1
    assert re.fullmatch(rf'error: {purpose} needs the `train` extra: .*install "\.\[train]"`\n', done.stderr)
    assert list(tmp_path.iterdir()) == [tmp_path / "model"]


def test_so_does_a_stage_under_a_dvc_from_elsewhere(base, tmp_path):
    done = python("-m", "restyle.tasks", "preprocess", cwd=tmp_path, env=base)
    assert re.fullmatch("error: the pipeline needs the `train` extra: .*\n", done.stderr)


def test_the_doctor_names_the_extra_and_asks_for_no_git(base, tmp_path):
    done = python("-m", "restyle", "doctor", cwd=tmp_path, env=base | {"PATH": "", "RESTYLE_DATA": ""})
    assert done.returncode == 0, done.stdout + done.stderr
    assert "note    pipeline: training needs the `train` extra" in done.stdout


def test_a_python_without_kenlm_is_told_which_to_use_but_can_share_out_work(monkeypatch):
    with monkeypatch.context() as patched:
        patched.setitem(sys.modules, "kenlm", None)
        patched.setattr(sys, "version_info", (3, 13, 0))
        lacking = extras.lacking_for_training(), extras.lacking_for_training(extras.DASK_MODULES)
    assert "3.11 or 3.12" in lacking[0] and lacking[1] is None
