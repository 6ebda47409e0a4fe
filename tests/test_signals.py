"""A signal that comes while the command is still importing its libraries."""

import os
import signal
import subprocess
import sys

import pytest

PROGRAM = """
import runpy, signal, sys, traceback

class Importer:
    def find_spec(self, name, *_):
        if name == {module!r}:
            sys.meta_path.remove(self)
            try:
                signal.raise_signal({number})
            except BaseException:  # as Prefect treats an error in a plugin
                traceback.print_exc()

sys.meta_path.insert(0, Importer())
runpy.run_module("restyle", run_name="__main__")
"""


@pytest.mark.parametrize(
    ("module", "number", "status"),
    [
        ("typer", signal.SIGINT, 130),
        ("restyle.files.sinks", signal.SIGINT, 130),
        ("restyle.files.sinks", signal.SIGTERM, -signal.SIGTERM),
    ],
)
def test_a_signal_during_an_import_ends_the_command_quietly(tmp_path, module, number, status):
    program = PROGRAM.format(module=module, number=int(number))
    # A pipe that nobody writes to holds the command until the signal takes effect.
    pipe = tmp_path / "pairs.csv"
    os.mkfifo(pipe)
    command = [sys.executable, "-c", program, "judge", "--input", pipe]
    ended = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert (ended.returncode, ended.stderr) == (status, "")
