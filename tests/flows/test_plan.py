import json
import os
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from operating import DVC, replace_stages

from restyle.errors import RestyleError
from restyle.flows.pipeline import parallel_stages
from restyle.flows.plan import make_plan

pytestmark = pytest.mark.slow


def claim(pid):
    corpus = str(Path("data/corpus").absolute())
    Path(".dvc/tmp/rwlock").write_text(json.dumps({"write": {corpus: {"pid": pid, "cmd": "dvc repro"}}}))


def test_only_what_changed_and_what_follows_it_is_stale(built):
    assert make_plan().stale == ()
    Path("data/weights/a").unlink()
    assert make_plan().stale == ("train@a", "summary")
    Path("data/raw/rows").write_text("two\n")
    plan = make_plan()
    assert (plan.stale[0], len(plan.stale)) == ("preprocess", 4)
    assert plan.waits_for("summary") == {"preprocess", "train@a", "train@b"}


def test_a_target_is_a_stage_a_kind_or_a_system(toy):
    assert make_plan(["train@b"]).stale == make_plan(["b"]).stale == ("preprocess", "train@b")
    assert set(make_plan(["train"], upstream=False).stale) == {"train@a", "train@b"}
    assert make_plan(["summary", "preprocess"], upstream=False).waits_for("summary") == {"preprocess"}
    with pytest.raises(RestyleError, match=r"'trian'; did you mean train\?"):
        make_plan(["trian"])


def test_a_draft_in_a_folder_is_not_an_input(built):
    Path("data/weights/.partial-1-c").write_text("half")
    assert make_plan().stale == ()


@pytest.mark.parametrize("share", [0, 0.13, 0.5, 0.61, 0.9])
def test_a_truncated_lock_file_gives_a_plan(built, share):
    lock = Path("dvc.lock")
    os.truncate(lock, int(share * lock.stat().st_size))
    assert "summary" in make_plan().stale


def test_a_damaged_lock_file_is_set_aside_and_nothing_runs_again(built, capsys):
    intact = Path("dvc.lock").read_bytes()
    Path("dvc.lock").write_bytes(intact[: intact.index(b"deps:") + 3])
    assert len(make_plan().stale) == 4
    assert "dvc.lock was damaged" in capsys.readouterr().err
    subprocess.run([*DVC, "repro", "--quiet"], check=True)
    assert (built.calls(), Path("dvc.lock").read_bytes()) == ([], intact)


def test_a_fault_in_the_pipeline_file_leaves_the_lock_file_alone(built):
    replace_stages(built.root, "stages: [")
    with pytest.raises(RestyleError, match=r"dvc\.yaml"):
        make_plan()
    assert Path("dvc.lock").exists()


def test_a_truncated_list_of_claims_is_reset(built, capsys):
    Path(".dvc/tmp/rwlock").write_text('{"write": {"da')
    assert make_plan().stale == ()
    assert "rwlock was damaged" in capsys.readouterr().err


def test_a_running_dvc_is_named_but_a_reused_process_id_is_not(built):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other:
        claim(other.pid)
        with pytest.raises(RestyleError, match=f"DVC is running in this workspace .process {other.pid}"):
            make_plan()
        os.utime(".dvc/tmp/rwlock", (0, 0))  # claimed before this process began, as after a reboot
        assert make_plan().stale == ()


def test_workers_times_threads_stay_within_the_cores(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: range(8), raising=False)
    assert [parallel_stages(SimpleNamespace(threads=threads), None) for threads in (1, 3, 8, 16)] == [
        4,
        2,
        1,
        1,
    ]
    assert parallel_stages(SimpleNamespace(threads=1), 8) == 8
    with pytest.raises(RestyleError, match="needs 9 cores, and this machine has 8"):
        parallel_stages(SimpleNamespace(threads=3), 3)
