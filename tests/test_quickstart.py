"""./quickstart's decisions, with stand-ins for the programs that it calls."""

import shutil
import subprocess

import pytest
from operating import ROOT

PYTHON = """\
case "$*" in
    -c*Python.h*|-c*ensurepip) exit "${BARE_PYTHON:-0}";;
    -c*) exit "${TOO_NEW:-0}";;
    -V) exit;;
    *--version) exec test -e .venv/pip;;
    *show*) exit 1;;
esac
echo "$*" >> calls
case "$*" in
    *--clear*) rm -rf .venv && mkdir -p .venv/bin && cp bin/python3 .venv/bin/python && touch .venv/pip;;
    *+cpu) exit 1;;
    *editable*) exit "${BROKEN:-0}";;
esac
"""
PROGRAMS = {
    "python3": PYTHON,
    "nvidia-smi": 'exit "${NO_GPU:-1}"',
    "uname": '[ "$1" = -s ] && echo "${SYSTEM:-Linux}" || echo x86_64',
    "c++": "",
    "make": "",
    "git": "",
}
REAL_PROGRAMS = ("bash", "cp", "dirname", "mkdir", "rm", "touch")


@pytest.fixture
def install(tmp_path):
    shutil.copy(ROOT / "quickstart", tmp_path)
    (tmp_path / "bin").mkdir()
    for name, script in PROGRAMS.items():
        (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{script}")
        (tmp_path / "bin" / name).chmod(0o755)
    for name in REAL_PROGRAMS:
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))

    def run(**env):
        (tmp_path / "calls").write_text("")
        env["PATH"] = str(tmp_path / "bin")
        command = [tmp_path / "quickstart", "--install-only"]
        done = subprocess.run(command, env=env, capture_output=True, text=True)
        return done, (tmp_path / "calls").read_text()

    return run


@pytest.mark.parametrize(
    ("env", "cause"), [({"TOO_NEW": "1"}, "3.11 or 3.12"), ({"SYSTEM": "Darwin"}, "Apple")]
)
def test_a_machine_that_cannot_run_it_is_told_before_anything_is_installed(install, env, cause):
    done, calls = install(**env)
    assert (done.returncode, calls) == (1, "")
    assert cause in done.stderr


def test_all_that_is_lacking_is_named_at_once_before_anything_is_installed(install, tmp_path):
    for name in ("git", "make", "c++"):
        (tmp_path / "bin" / name).unlink()
    done, calls = install(BARE_PYTHON="1")
    assert (done.returncode, calls) == (1, "")
    assert all(name in done.stderr for name in ("git", "make", "C++", "python3-dev", "python3-venv"))


@pytest.mark.parametrize(
    ("env", "cuda"), [({}, False), ({"NO_GPU": "0"}, True), ({"NO_GPU": "0", "RESTYLE_TORCH": "cpu"}, False)]
)
def test_cuda_is_fetched_only_for_a_gpu_and_not_silently(install, env, cuda):
    done, calls = install(**env)
    assert done.returncode == 0
    assert ("+cpu --index-url" not in calls) == ("CUDA" in done.stdout) == cuda


def test_an_old_pip_is_upgraded_before_it_installs_anything(install):
    installs = [call for call in install()[1].splitlines() if " install " in call]
    assert installs[0] == "-m pip install --quiet pip>=24"
    assert "torch" in installs[1]


def test_a_half_made_environment_is_made_again_and_a_whole_one_is_left(install, tmp_path):
    assert install(BROKEN="1")[0].returncode == 1
    assert install()[1].startswith("-m venv --clear")
    assert install()[1] == ""
    for name in ("pip", "installed"):  # as in one that the user made with another tool
        (tmp_path / ".venv" / name).unlink()
    assert install()[1].startswith("-m ensurepip")
    (tmp_path / ".venv/bin/python").unlink()
    assert install()[1].startswith("-m venv --clear")
