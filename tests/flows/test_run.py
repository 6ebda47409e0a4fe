"""`restyle run`, with real DVC and Prefect, on the toy pipeline."""

import io
import os
import shutil
import signal
import socket
import sys
from pathlib import Path

import httpx
import pytest
from operating import RESTYLE, family, gone, restyle, started, wait_until

from restyle.errors import RestyleError
from restyle.flows.commands import Crash, Dvc
from restyle.flows.display import Display
from restyle.flows.pipeline import reproduce
from restyle.flows.plan import make_plan
from restyle.flows.records import workspace_name
from restyle.flows.stages import reproduce_stage

pytestmark = pytest.mark.slow

# Ends only if the other stage runs meanwhile.
MEET = 'touch "$TOY/{}"; for i in $(seq 600); do [ -e "$TOY/{}" ] && break; sleep 0.2; done; [ $i -lt 600 ]\n'


@pytest.mark.skipif((os.cpu_count() or 1) < 2, reason="stages run side by side only on two cores or more")
def test_stages_run_side_by_side_a_crash_is_retried_and_a_second_run_does_nothing(toy, prefect_url):
    toy.hook(
        "preprocess", 'python -c "import sys; print(sys.prefix)"; echo "preprocess: 3/9, 0:00:06 left" >&2'
    )
    toy.hook("train@a", MEET.format("a", "b"))
    toy.hook("train@b", MEET.format("b", "a") + '[ -e "$TOY/died" ] || { touch "$TOY/died"; kill -9 $$; }')
    not_activated = {"PATH": os.pathsep.join([os.defpath, str(Path(shutil.which("git")).parent)])}
    run = restyle(toy.root, "run", "summary", env=not_activated)
    assert run.returncode == 0, run.stderr
    assert sorted(toy.calls()) == ["preprocess", "summary", "train@a", "train@b", "train@b"]
    assert Path("data/summary").read_text() == "one\none\n"
    lines = run.stderr.splitlines()
    assert lines[:3] == ["preprocess: started", f"preprocess: {sys.prefix}", "preprocess: 3/9, 0:00:06 left"]
    assert lines[-1].endswith("(4 of 4)")
    assert not [line for line in lines if "git add" in line or "lock file" in line]

    def completed():
        runs = httpx.post(f"{prefect_url}/task_runs/filter", json={}).json()
        return {run["name"] for run in runs if run["state_type"] == "COMPLETED"}

    wait_until(lambda: completed() >= set(toy.calls()), seconds=60, pause=1)

    again = restyle(toy.root, "run", "summary", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert (again.stdout, len(toy.calls())) == ("Everything is up to date.\n", 5)
    assert " dvc\n" in again.stderr
    assert " prefect\n" not in again.stderr


def test_a_users_fault_is_one_line_and_is_not_retried(toy, prefect_url):
    toy.hook("preprocess", 'echo "error: rows has no label column" >&2; exit 1')
    run = restyle(toy.root, "run", "summary")
    assert (run.returncode, run.stderr) == (1, "preprocess: started\nerror: rows has no label column\n")
    assert toy.calls() == ["preprocess"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_second_run_is_refused_and_a_stopped_one_leaves_no_process(toy, stop, request):
    if stop == signal.SIGKILL:
        request.getfixturevalue("prefect_url")  # the test of the schedule kills a run that has its own server
    else:
        request.getfixturevalue("seed_prefect")(toy.root)
    toy.hook("preprocess", "echo half > data/corpus; sleep 600")
    with started(toy.root, *RESTYLE, "run", "summary") as run:
        wait_until(Path("data/corpus").exists, run)
        second = restyle(toy.root, "run")
        assert second.returncode == 1
        assert second.stderr.startswith(f"error: another run is active in this workspace (process {run.pid})")
        members = family(run)
        assert any("uvicorn" in member.cmdline() for member in members) == (stop != signal.SIGKILL)
        os.killpg(run.pid, stop)
        assert run.wait(120) == (130 if stop == signal.SIGINT else -stop)
        wait_until(lambda: all(map(gone, members)), seconds=30)
    assert run.log.read_text() == "preprocess: started\n"
    assert "preprocess" in make_plan().stale
    if stop == signal.SIGKILL:
        mine = {"flow_runs": {"tags": {"all_": [workspace_name()]}}}

        def states():
            runs = httpx.post(f"{os.environ['PREFECT_API_URL']}/flow_runs/filter", json=mine).json()
            return sorted(run["state_name"] for run in runs)

        assert states() == ["Running"]
        toy.hook("preprocess", "")
        reproduce(["preprocess"])
        assert states() == ["Completed", "Crashed"]


def test_an_unreachable_prefect_server_is_named(toy, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/api"
        run = restyle(toy.root, "run", env={"PREFECT_API_URL": url, "PREFECT_HOME": str(tmp_path / "home")})
    assert run.stderr.startswith(f"error: cannot reach the Prefect server in PREFECT_API_URL, {url}")
    assert run.stderr.count("\n") == 1


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_named_and_is_not_a_crash(toy):
    toy.hook("preprocess", "cat data/raw/rows > /dev/full")
    with pytest.raises(RestyleError, match="the disk is full") as fault:
        reproduce_stage(Dvc(toy.root), "preprocess", print)
    assert not isinstance(fault.value, Crash)


def test_a_row_that_arrives_as_preprocess_ends_is_not_recorded_as_done(toy):
    pipeline = Path("dvc.yaml")
    pipeline.write_text(pipeline.read_text().replace("> data/corpus", "> data/corpus && sh late"))
    Path("late").write_text("grep -q two data/raw/rows || echo two >> data/raw/rows")
    reproduce_stage(Dvc(toy.root), "preprocess", print)
    assert Path("data/corpus").read_text() == "one\ntwo\n"


def test_a_terminal_gets_a_live_row_instead_of_lines(monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setenv("TERM", "xterm")
    with Display(2) as display:
        display.started("train@a")
        display.line("train@a", "train-a, policy: 3/9, 0:00:06 left")
        display.line("train@a", "[bold]text[/bold]")
    shown = terminal.getvalue()
    assert "train-a, policy" in shown and "0:00:06 left" in shown and "3/9" not in shown
    assert "train@a: [bold]text[/bold]" in shown
