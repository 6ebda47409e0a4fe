"""Running `restyle` as a user does, and a toy workspace whose stages cost nothing."""

import csv
import os
import shutil
import subprocess
import sys
import time
from contextlib import chdir, contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

import psutil
from filelock import FileLock

from restyle.config.editing import with_values
from restyle.config.params import load_params
from restyle.corpora.sample import load_sample
from restyle.workspace.pipeline import pipeline_text
from restyle.workspace.repository import initialise_repository
from restyle.workspace.upgrading import upgrade

ROOT = Path(__file__).parents[1]
RESTYLE = (sys.executable, "-m", "restyle")
DVC = (sys.executable, "-m", "dvc")
PATIENCE = 600
SHORT_TRAINING = {
    "presets.quick.checker.vectors": None,
    "presets.quick.checker.budget.steps": 300,
    "checking.min_quality": 0.0,  # so brief a checker doubts nearly everything
}

# A stage notes its call and its folder, runs the hook of its name if there is one, and copies its input.
STAGE = """\
echo "$DVC_STAGE $PWD" >> "$TOY/calls"
if [ -e "$TOY/hook-$DVC_STAGE" ]; then . "$TOY/hook-$DVC_STAGE"; fi
"""
PIPELINE = """\
stages:
  preprocess:
    cmd: sh -e "$TOY/stage" && sort -u data/raw/rows > data/corpus
    deps: [data/raw]
    outs: [data/corpus]
  train:
    foreach: [a, b]
    do:
      cmd: sh -e "$TOY/stage" && mkdir -p data/weights && cp data/corpus data/weights/${item}
      deps: [data/corpus]
      params: [seed]
      outs: ["data/weights/${item}"]
  summary:
    cmd: sh -e "$TOY/stage" && cat data/weights/* > data/summary
    deps: [data/weights]
    outs: [data/summary]
"""


class Toy:
    def __init__(self, folder):
        self.folder, self.root = folder, folder / "workspace"

    def create(self):
        (self.root / "data/raw").mkdir(parents=True)
        (self.root / "data/raw/rows").write_text("one\n")
        shutil.copy(ROOT / "params.yaml", self.root)
        change_settings(self.root, {"seed": 1})
        replace_stages(self.root, PIPELINE)
        (self.root / ".dvc").mkdir()
        for name in (".dvc/config", ".dvcignore"):
            shutil.copy(ROOT / name, self.root / name)
        (self.folder / "stage").write_text(STAGE)
        (self.folder / "calls").touch()

    def hook(self, stage, script):
        (self.folder / f"hook-{stage}").write_text(script)

    def calls(self):
        return [line.split()[0] for line in (self.folder / "calls").read_text().splitlines()]


def restyle(root, *arguments, env=None):
    environment = os.environ | (env or {})
    return subprocess.run(
        [*RESTYLE, *arguments], cwd=root, env=environment, capture_output=True, text=True, timeout=PATIENCE
    )


@contextmanager
def started(root, *command, env=None):
    """A command in a process group of its own, as a terminal starts it. Its output goes to `process.log`."""
    log = root.parent / "log"
    with log.open("wb") as file:
        process = subprocess.Popen(
            command, cwd=root, env=os.environ | (env or {}), stdout=file, stderr=file, start_new_session=True
        )
    process.log = log
    try:
        yield process
    finally:
        for member in family(process):
            with suppress(psutil.NoSuchProcess):
                member.kill()
        process.wait()


def family(process):
    """A process that we started, and its descendants."""
    with suppress(psutil.NoSuchProcess):
        if process.poll() is None:
            return [parent := psutil.Process(process.pid), *parent.children(recursive=True)]
    return []


def gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def wait_until(condition, process=None, seconds=PATIENCE, pause=0.1):
    """Wait for `condition` to give something, as long as `process` lives."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert process is None or process.poll() is None, process.log.read_text()
        assert time.monotonic() < deadline, process.log.read_text() if process else "timed out"
        time.sleep(pause)
    return result


def prepare(root):
    upgrade(root)
    initialise_repository(root)


def copy_workspace(source, target):
    """A workspace's own files, also when it is the checkout, which holds the quickstart's 2 GB demo."""
    target.mkdir()
    for name in ("data", "reports", ".dvc"):
        shutil.copytree(source / name, target / name, symlinks=True, ignore=shutil.ignore_patterns("demo*"))
    for name in ("dvc.yaml", "dvc.lock", "params.yaml", ".dvcignore"):
        shutil.copy(source / name, target / name)
    return target


def change_settings(root, changes):
    path = root / "params.yaml"
    path.write_text(
        with_values(path.read_text(), {tuple(key.split(".")): value for key, value in changes.items()})
    )


def replace_stages(root, stages):
    """As a user's edit would: under the stamp, so that the file is not renewed."""
    stamp = pipeline_text(load_params(root / "params.yaml").methods).partition("\n")[0]
    (root / "dvc.yaml").write_text(f"{stamp}\n{stages}")


def call(root, *command, env=None):
    """What a command that must succeed prints."""
    done = subprocess.run(
        command, cwd=root, env=os.environ | (env or {}), capture_output=True, text=True, timeout=PATIENCE
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def repro(root, *targets, single_item=False):
    """`dvc repro`, with DVC and its stages in this process, to save imports. Gives the stages that ran."""
    from dvc.repo import Repo

    from restyle.tasks import __main__ as stages

    ran = []

    def run_stage(executable, command, *, env, **options):
        ran.append(env["DVC_STAGE"])
        with patch.dict(os.environ, env):
            stages.main(*command.removeprefix("python -m restyle.tasks ").split())

    with (
        chdir(root),
        patch("dvc.stage.run._run", run_stage),
        patch("restyle.tasks.guard.end_with_parent"),
        Repo() as repo,
    ):
        repo.reproduce(list(targets) or None, single_item=single_item)
    return ran


def built_once(tmp_path_factory, name, build):
    """The folder that `build` fills, once for all of pytest's workers. Copy it to change it."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name
    with FileLock(folder.with_suffix(".lock")):
        if not folder.with_suffix(".done").exists():
            folder.mkdir()  # fails at once after a build that failed
            try:
                build(folder)
            except SystemExit as error:  # pytest does not cache it, and would bury it under its own errors
                raise RuntimeError(f"{name} was not built: {error}") from error
            folder.with_suffix(".done").touch()
    return folder


def train_only_a_small_graft(root):
    small = {"method": "graft", "general_words": 100, "search": {"sentences": 300}}
    change_settings(
        root, {"systems": {"graft": small}, "variants": {}, "decoding.graft.beam": 3} | SHORT_TRAINING
    )


def sample_rows(count):
    train = load_sample().train.slice(0, count)
    return list(zip(train["text"].to_pylist(), train["style"].to_pylist(), strict=True))


def write_rows(path, rows):
    with path.with_name("draft").open("w", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *rows])
    path.with_name("draft").replace(path)
