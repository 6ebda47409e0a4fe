"""What a stage does for itself, under plain `dvc repro` as under the flow."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from operating import DVC, call, gone, started, wait_until

from restyle.flows.plan import make_plan
from restyle.tasks.guard import snapshot, sweep_drafts

pytestmark = pytest.mark.slow

GUARDED = """\
import os, sys, time
from pathlib import Path
from restyle.errors import one_line_errors
from restyle.tasks.guard import guarded

with one_line_errors(), guarded(sys.argv[1]):
    exec(sys.argv[2])
"""
WAIT = "Path('inside').write_text(str(os.getpid())); time.sleep(600)"


def stage(name, code):
    Path("guarded.py").write_text(GUARDED)
    return [sys.executable, "guarded.py", name, code]


def pid_inside():
    return Path("inside").exists() and Path("inside").read_text()


def test_a_stage_ends_with_a_killed_dvc_and_a_second_writer_waits_for_it(toy):
    pipeline = Path("dvc.yaml")
    command = f'python guarded.py preprocess "{WAIT}"; true'  # `true` keeps a shell between the two
    pipeline.write_text(pipeline.read_text().replace('sh -e "$TOY/stage" && sort', f"{command} && sort"))
    second = stage("preprocess", "print('written')")
    with started(toy.root, *DVC, "repro") as dvc:
        first = psutil.Process(int(wait_until(pid_inside, dvc)))
        with subprocess.Popen(second, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as writer:
            assert "waiting for another process" in writer.stdout.readline()
            dvc.kill()
            assert writer.stdout.read() == "written\n"
    wait_until(lambda: gone(first), seconds=30)


def test_a_data_file_that_grows_in_mid_run_is_named_and_kept(toy):
    toy.hook("preprocess", shlex.join(stage("preprocess", "open('data/raw/rows', 'a').write('two')")))
    run = subprocess.run([*DVC, "repro"], capture_output=True, text=True)
    assert "error: data/raw/rows changed while preprocess ran" in run.stderr
    assert Path("data/raw/rows").read_text() == "one\ntwo"
    assert "preprocess" in make_plan().stale


def test_a_workspace_that_only_runs_dvc_sees_a_file_that_kept_its_size_and_time(toy):
    toy.hook("preprocess", shlex.join(stage("preprocess", "pass")))
    rows = Path("data/raw/rows")
    call(toy.root, *DVC, "repro", "preprocess")
    before, seen = rows.stat(), snapshot(rows.parent)
    rows.write_text("two\n")
    os.utime(rows, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "data/raw" in call(toy.root, *DVC, "status", "preprocess")
    assert snapshot(rows.parent) != seen


@pytest.mark.parametrize(("name", "fails"), [("config", True), ("train-a", False)])
def test_the_settings_may_change_in_mid_run_except_while_they_are_resolved(toy, name, fails):
    edit = "p = Path('params.yaml'); p.write_text(p.read_text().replace('seed: 1', 'seed: 2'))"
    run = subprocess.run(stage(name, edit), capture_output=True, text=True)
    assert run.returncode == fails
    assert run.stderr.startswith("error: params.yaml changed while config ran") == fails


def test_only_the_drafts_of_dead_writers_are_swept(tmp_path):
    with subprocess.Popen(["true"]) as dead:
        pass
    (tmp_path / f"deep/.partial-{dead.pid}-folder").mkdir(parents=True)
    (tmp_path / f"deep/.partial-{dead.pid}-folder/file").touch()
    kept = {"deep/result", f"deep/.partial-{os.getpid()}-file"}
    for name in (*kept, f".partial-{dead.pid}-file"):
        (tmp_path / name).touch()
    sweep_drafts(tmp_path, tmp_path / "absent")
    assert {str(path.relative_to(tmp_path)) for path in tmp_path.rglob("*")} == {"deep", *kept}
