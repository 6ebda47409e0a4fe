"""The package as users get it: built, installed outside the checkout, and used as the guide says."""

import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
from operating import PATIENCE, ROOT, change_settings, sample_rows, train_only_a_small_graft, write_rows
from small_judges import small_judges

from restyle.corpora.sample import ANTONYMS

pytestmark = pytest.mark.slow

FOLDERS = ("models", "tasks", "flows")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=4 * PATIENCE, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def sources():
    """What git would commit."""
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    return [name for name in listed.split("\0") if name and os.path.lexists(ROOT / name)]


def install(requirement, folder):
    """Into a new environment that borrows our dependencies, but not our editable restyle."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    options = "--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed", "--quiet"
    run(folder / "bin/python", "-m", "pip", "install", *options, requirement, env=bare_environment(folder))
    return packages


def bare_environment(folder):
    """With that environment activated, and no git identity."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "PYTHONPATH"))}
    others = [path for path in kept["PATH"].split(os.pathsep) if path != str(Path(sys.executable).parent)]
    path = os.pathsep.join([str(folder / "bin"), *others])
    return kept | {"PATH": path, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


def packaged(wheel):
    return {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def test_the_wheel_has_every_source_file_and_nothing_else(wheel):
    library = {name for name in sources() if name.startswith("restyle/") and not (ROOT / name).is_symlink()}
    linked = {f"restyle/{name}" for name in sources() if name.split("/")[0] in FOLDERS}
    assert packaged(wheel) == {*library, *linked}
    assert "restyle/py.typed" in library
    assert any(name.endswith(".sql") for name in linked) and any("/templates/" in name for name in linked)


def test_a_git_url_installs_the_same_files(wheel, tmp_path):
    clone = tmp_path / "clone"
    for name in sources():
        (clone / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, clone / name, follow_symlinks=False)
    identity = "-c", "user.name=tester", "-c", "user.email=tester@localhost"
    for command in (["init"], ["add", "."], [*identity, "commit", "--no-gpg-sign", "--message", "All"]):
        run("git", *command, cwd=clone)
    packages = install(f"git+{clone.as_uri()}", tmp_path / "env")
    files = [path for path in (packages / "restyle").rglob("*") if path.is_file() and path.suffix != ".pyc"]
    assert {str(path.relative_to(packages)) for path in files} == packaged(wheel)
    assert run(tmp_path / "env/bin/restyle", "--version", cwd=tmp_path).startswith("restyle ")


def test_the_guide_works_from_the_wheel_on_three_styles(wheel, tmp_path, tmp_path_factory, prefect_url):
    home = tmp_path / "a path with spaces"
    packages = install(wheel, home / "env")
    facts = itertools.product(ANTONYMS, ("ordered", "paid for", "asked about"), ("Monday", "Friday"))
    neutral = [(f"We {verb} the {topic} on {day}.", "neutral") for topic, verb, day in facts]
    write_rows(home / "reviews.csv", sample_rows(600) + neutral)
    blocks = re.findall(r"```bash\n(.*?)```", (ROOT / "docs/your-data.md").read_text(), re.DOTALL)
    init, rest = "".join(blocks).split("\n", 1)
    options = {"cwd": home, "env": bare_environment(home / "env")}

    run("bash", "-e", "-c", init, **options)
    root = home / "my-reviews"
    train_only_a_small_graft(root)
    change_settings(root, small_judges(tmp_path_factory))
    printed = run("bash", "-e", "-c", rest, **options)

    assert (root / ".restyle/code").resolve() == (packages / "restyle").resolve()
    assert str(home) not in (root / "dvc.lock").read_text()
    assert len(json.loads((root / "data/corpus/summary.json").read_text())["styles"]) == 3
    assert re.search(r"Report: .*\nThe soup was \w+\.\n", printed)
    assert {"graft", "copy", "loud"} <= set(json.loads((root / "reports/metrics.json").read_text()))
