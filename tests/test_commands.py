"""What holds for every command."""

import re
import signal
import subprocess

import pytest
from operating import RESTYLE, ROOT, wait_until
from typer.main import get_command
from typer.testing import CliRunner

from restyle.cli.app import app

ARGUMENTS = {
    "init": "DIR",
    "run": "[TARGET]...",
    "transfer": "[TEXT]",
    "evaluate": "FILE|MODEL...",
    "check": "PATH...",
    "fix": "PATH...",
    "query": "[SQL]",
    "config": "[KEY]",
    "experiment": "COMMAND [ARGS]...",
    "experiment run": "NAME",
    "releases": "COMMAND [ARGS]...",
    "releases diff": "EARLIER LATER",
    "releases rollback": "[NUMBER]",
    "ratings": "COMMAND [ARGS]...",
    "ratings export": "[SYSTEM]...",
    "ratings review": "[SYSTEM]...",
    "ratings judge": "[SYSTEM]...",
    "ratings import": "FILE...",
}


def commands_under(command, *words):
    for name, subcommand in getattr(command, "commands", {}).items():
        yield " ".join([*words, name])
        yield from commands_under(subcommand, *words, name)


@pytest.mark.parametrize("name", list(commands_under(get_command(app))))
def test_a_usage_line_has_only_what_one_types(name):
    usage = CliRunner().invoke(app, f"{name} --help", prog_name="restyle").stdout.partition("\n")[0]
    assert usage == f"Usage: restyle {name} [OPTIONS] {ARGUMENTS.get(name, '')}".strip()


def test_sigterm_leaves_the_old_output_and_no_draft(tmp_path):
    (tmp_path / "out.txt").write_text("old")
    model = ROOT / "tests/compatibility/format-2/releases/live"
    command = [*RESTYLE, "transfer", "--model", model, "--to", "positive", "--output", "out.txt"]
    with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdin.write(b"The staff were rude.\n" * 2000)
        process.stdin.flush()
        wait_until(lambda: len(list(tmp_path.iterdir())) > 1, seconds=120)
        process.terminate()
        assert process.wait(120) == -signal.SIGTERM
        assert b"Traceback" not in process.stderr.read()
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.txt", "old")]


def test_no_documented_prefect_server_sends_analytics():
    starts = re.findall(
        r"[^`\n]*prefect server start", "".join(path.read_text() for path in ROOT.glob("docs/**/*.md"))
    )
    assert starts and all("PREFECT_SERVER_ANALYTICS_ENABLED=false DO_NOT_TRACK=1" in line for line in starts)
