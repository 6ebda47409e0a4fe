import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from operating import DVC, RESTYLE, ROOT, built_once

from restyle.config.params import load_params
from restyle.runtime.garbage import collect_seldom
from restyle.runtime.privacy import disable_telemetry

collect_seldom()
disable_telemetry()
# On networks this small, a second thread only spins.
os.environ["OMP_NUM_THREADS"] = "1"
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
# Tests start their own Prefect servers, and must never reach the developer's.
for name in ("PREFECT_API_URL", "PREFECT_API_KEY", "PREFECT_HOME", "PREFECT_PROFILE"):
    os.environ.pop(name, None)
# A shell starts a background job with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
# Stages call `python`, which must be this one even if its environment is not activated.
os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "sample_workspace" in item.fixturenames:
            item.add_marker("sample")
            item.add_marker("slow")


@pytest.fixture(autouse=True)
def _exact_floats():
    """Training flushes tiny numbers to zero for its whole process, and Hypothesis objects."""
    if torch := sys.modules.get("torch"):
        torch.set_flush_denormal(False)


@pytest.fixture(scope="session", autouse=True)
def _state_folder(tmp_path_factory):
    """The list of the user's workspaces is kept there."""
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))


def checkout_has_run():
    """Whether ./quickstart has left the checkout up to date on the sample."""
    if not (ROOT / "dvc.lock").exists() or load_params(ROOT / "params.yaml").data.benchmark != "sample":
        return False
    return subprocess.run([*DVC, "--wait-for-lock", "status", "--quiet"], cwd=ROOT).returncode == 0


@pytest.fixture(scope="session")
def sample_workspace(tmp_path_factory):
    """A workspace in which the real pipeline has run on the sample, with every system. Read only."""
    if checkout_has_run():
        return ROOT

    def train(root):
        subprocess.run([*RESTYLE, "init", root, "--benchmark", "sample"], check=True)
        subprocess.run([*RESTYLE, "run"], cwd=root, check=True)

    return built_once(tmp_path_factory, "sample", train)


@pytest.fixture(scope="session")
def prefect_home(tmp_path_factory):
    return tmp_path_factory.mktemp("prefect")


@pytest.fixture(scope="session")
def prefect_server(prefect_home):
    """The URL of a Prefect server on loopback, for tests that need not pay for starting their own."""
    from restyle.flows.server import local_server

    with local_server(prefect_home) as url:
        yield url


@pytest.fixture
def prefect_url(prefect_server, tmp_path, monkeypatch):
    """That server, named in the environment as a user would name theirs."""
    monkeypatch.setenv("PREFECT_API_URL", prefect_server)
    monkeypatch.setenv("PREFECT_HOME", str(tmp_path / "prefect-home"))
    return prefect_server
