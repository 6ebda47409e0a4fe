"""A whole workspace that release 793c6a4 made, in a project folder beside its table.

It has run on the synthetic sample with toy networks, and has edited settings, added outputs, ratings and one
release. DVC's cache and the style judge's weights were left out for their size. Never make it again.
"""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from operating import DVC, RESTYLE, call, change_settings, restyle
from small_judges import small_judges
from stored_rewrites import expected_rewrites

import restyle as library
from restyle.artifacts import layout
from restyle.config.params import load_params
from restyle.errors import RestyleError
from restyle.workspace.pipeline import pipeline_text
from restyle.workspace.upgrading import upgrade

# Ends the process at the Nth rename, which is when an upgrade's work takes effect.
KILLED = """
import os, pathlib, sys
from restyle.workspace.upgrading import upgrade
left, replace = iter(range(int(sys.argv[1]))), os.replace
os.replace = lambda *paths: os._exit(9) if next(left, None) is None else replace(*paths)
upgrade(pathlib.Path())
"""


@pytest.fixture
def old(tmp_path):
    subprocess.run(["tar", "xzf", Path(__file__).with_name("workspace-1.tar.gz")], cwd=tmp_path, check=True)
    root = tmp_path / "project/workspace"
    # Both links are absolute, and lead to where the package and the table now are.
    for link, target in {
        layout.CODE: layout.PACKAGE,
        layout.RAW / "reviews.csv": root.parent / "reviews.csv",
    }.items():
        (root / link).unlink()
        (root / link).symlink_to(target)
    return root


def users_files(root):
    folders = (root / name for name in ("data/raw", "data/external", "ratings", "releases"))
    return {path: path.read_bytes() for folder in folders for path in folder.rglob("[!.]*") if path.is_file()}


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def check_rewrites(root, folders):
    for folder, rewrites in expected_rewrites(root.parent / "rewrites.json").items():
        model = library.load(root / folder) if folder.startswith(folders) else None
        for expected in rewrites if model else ():
            confidence = pytest.approx(expected["confidence"], abs=0.002)  # its last digit depends on the CPU
            found = model.transfer(expected["source"], expected["target"]).to_dict()
            assert found == expected | {
                "confidence": confidence,
                "quality": None,
                "problems": [],
                "system": None,
            }


def test_its_models_give_the_same_rewrites(old):
    check_rewrites(old, ("releases", "data"))


@pytest.mark.parametrize(
    "command", [["releases"], ["transfer", "Bad.", "--model", "releases/live", "--to", "positive"]]
)
def test_any_command_renews_the_pipeline_and_touches_nothing_of_the_users(old, command):
    before, settings = users_files(old), (old / "params.yaml").read_text()
    call(old, *RESTYLE, *command)
    assert (old / "dvc.yaml").read_text() == pipeline_text(["graft", "pto", "tsst"])
    assert users_files(old) == before
    params = load_params(old / "params.yaml")
    assert (params.data.text, params.data.label, params.data.styles) == (
        "text",
        "label",
        ["negative", "positive"],
    )
    assert (params.keeps, params.seed, params.release.keep) == ("topic", 7, 9)
    assert (old / "params.format-1.yaml").read_text() == settings
    assert (old / "data/raw/reviews.csv").readlink() == Path("../../../reviews.csv")
    assert not list(old.glob("dvc.yaml.*"))


def test_its_settings_shrink_to_what_was_decided_and_keep_the_users_comments(old, capsys):
    path = old / "params.yaml"
    params = upgrade(old)
    text = path.read_text()
    assert "The file as it was is params.format-1.yaml." in capsys.readouterr().err
    assert len(text.splitlines()) < 50
    assert "# seed: 7  # our lucky number\n# Legal wants a long history.\n" in text
    assert (params.pretrain.stop.hidden, params.judges.style.budget.epochs) == (8, 8)
    assert (params.training_of("graft").phrases, params.external["loud"].kind) == (80, "added")
    assert (upgrade(old), path.read_text(), capsys.readouterr().err) == (params, text, "")


def test_comments_in_odd_places_line_endings_and_shared_sections_survive(old):
    path = old / "params.yaml"
    edit(path, "removed: 14,", "removed: 15,  # tuned in May")
    edit(path, "  quick:\n", "  quick: &small\n")
    path.write_text(f"# ours\n---\n{path.read_text()}  mine: *small\n", newline="\r\n")
    quick = upgrade(old)
    assert quick.decoding_of("graft").score.removed == 15
    assert "# ours\n" in path.read_text() and "# tuned in May" in path.read_text()
    assert b"\n" not in path.read_bytes().replace(b"\r\n", b"")
    edit(path, "preset: quick", "preset: mine")
    assert upgrade(old).pretrain == quick.pretrain


def test_what_dvc_loops_over_is_put_back(old):
    upgrade(old)
    edit(old / "params.yaml", "pairs: {systems: []}\n", "")
    upgrade(old)
    assert yaml.safe_load((old / "params.yaml").read_text())["pairs"] == {"systems": []}


def test_a_link_through_a_linked_folder_still_leads_to_its_file(old):
    (old.parent / "store/v2").mkdir(parents=True)
    (old.parent / "store/more.csv").write_text("right")
    (old.parent / "current").symlink_to("store/v2")
    (old / "data/raw/more.csv").symlink_to(old.parent / "current/../more.csv")
    upgrade(old)
    assert (old / "data/raw/more.csv").read_text() == "right"


def test_a_misspelt_setting_is_named_and_gains_no_twin(old):
    edit(old / "params.yaml", "seed: 7", "sed: 7")
    before = (old / "params.yaml").read_bytes()
    with pytest.raises(RestyleError, match="sed: unknown setting; did you mean seed"):
        upgrade(old)
    assert (old / "params.yaml").read_bytes() == before


@pytest.mark.parametrize(
    "settings", ["train: {rate: 1}\n", "- 1\n", "presets: {}\nsystems: {}\n", "{", "day: 2025-02-30"]
)
def test_somebody_elses_dvc_project_is_left_alone(tmp_path, settings):
    files = {"params.yaml": settings, "dvc.yaml": "stages: {}\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    call(tmp_path, *RESTYLE, "releases")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_an_edited_pipeline_is_saved_aside_whenever_it_must_be_renewed(old, capsys):
    edit(old / "dvc.yaml", "stages:", "stages:\n  mine: {cmd: echo first}")
    upgrade(old)
    assert "yours is now dvc.yaml.edited-1" in capsys.readouterr().err
    edit(old / "dvc.yaml", "\nstages:", "\nstages:\n  mine: {cmd: echo second}")
    upgrade(old)
    assert "echo second" in (old / "dvc.yaml").read_text()
    edit(old / "params.yaml", "  pto: {method: pto,", "  # pto: {method: pto,")
    upgrade(old)
    assert (old / "dvc.yaml").read_text() == pipeline_text(["graft", "tsst"])
    assert "echo first" in (old / "dvc.yaml.edited-1").read_text()
    assert "echo second" in (old / "dvc.yaml.edited-2").read_text()


@pytest.mark.parametrize("renames", range(7))
def test_an_upgrade_that_is_killed_loses_nothing(old, renames):
    edit(old / "dvc.yaml", "stages:", "# mine\nstages:")
    before, settings, pipeline = (
        users_files(old),
        (old / "params.yaml").read_text(),
        (old / "dvc.yaml").read_text(),
    )
    assert subprocess.run([sys.executable, "-c", KILLED, str(renames)], cwd=old).returncode == 9
    assert upgrade(old).seed == 7
    assert [path.read_text() for path in old.glob("dvc.yaml.*")] == [pipeline]
    assert (users_files(old), (old / "params.format-1.yaml").read_text()) == (before, settings)
    assert "our lucky number" in (old / "params.yaml").read_text()


def test_its_scores_still_make_a_report(old):
    before = json.loads((old / "reports/metrics.json").read_text())
    call(old, *RESTYLE, "report")
    after = json.loads((old / "reports/metrics.json").read_text())
    assert after == {
        name: scores
        | dict.fromkeys(("acceptable", "usable", "chrf"))
        | {"checked_accuracy": scores["accuracy"]}
        for name, scores in before.items()
    }
    assert "joint " in call(old, *RESTYLE, "releases")


@pytest.mark.slow
def test_plain_dvc_says_what_to_run(old):
    said = subprocess.run([*DVC, "repro"], cwd=old, capture_output=True, text=True).stderr
    assert said.startswith("error: dvc.yaml is from another version of restyle: run `restyle run`")


@pytest.mark.slow
def test_it_retrains_only_what_graft_needs_and_rolls_back_to_its_old_release(
    old, tmp_path_factory, prefect_url
):
    # Which of two toy models is the better is luck, and not what this is about.
    edit(old / "params.yaml", "significance: 0.05", "significance: 0.001")
    change_settings(old, small_judges(tmp_path_factory))
    before = users_files(old)
    run = restyle(old, "retrain")
    assert run.stdout.startswith("Release 2 is live."), run.stdout + run.stderr
    assert {line.partition(": started")[0] for line in run.stderr.splitlines() if ": started" in line} == {
        *("preprocess", "pretrain@forward", "pretrain@backward", "needs-graft", "checker"),
        *("index@graft", "train@graft", "transfer@graft", "judges@style", "judges@ngram"),
        *("evaluate-cases", "evaluate@graft", "external@copy", "evaluate-external@copy"),
    }
    assert "company" not in (old / "releases/live/model.json").read_text()
    assert "Human ratings" in (old / "reports/index.html").read_text()
    assert call(old, *RESTYLE, "releases", "rollback") == "Release 1 is live.\n"
    check_rewrites(old, "releases")
    del before[old / "releases/history.json"]
    assert before.items() <= users_files(old).items()
