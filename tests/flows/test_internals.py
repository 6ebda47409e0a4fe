"""What we use of DVC and Prefect beyond their documentation. Run these before widening a version bound."""

import os
import subprocess
import tomllib
from importlib.metadata import version
from itertools import chain
from pathlib import Path

import httpx
import pytest
from operating import DVC, ROOT, call
from packaging.requirements import Requirement
from packaging.version import Version

from restyle.flows import prefect_internals
from restyle.flows.server import prefect_api
from restyle.workspace import dvc_internals

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("package", ["dvc", "prefect"])
def test_the_bound_admits_only_the_minor_version_that_is_tested(package):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    listed = map(Requirement, chain(project["dependencies"], *project["optional-dependencies"].values()))
    (bound,) = [requirement.specifier for requirement in listed if requirement.name == package]
    ours = Version(version(package))
    assert ours in bound and f"{ours.major}.{ours.minor + 1}" not in bound


def test_the_graph_and_what_has_changed(built):
    Path("data/summary").unlink()
    with dvc_internals.stage_graph() as (graph, has_changed):
        assert sorted(graph.successors("summary")) == ["train@a", "train@b"]
        assert list(filter(has_changed, graph)) == ["summary"]


def test_other_content_of_the_same_size_and_time_is_a_change_for_us_and_for_plain_dvc(built):
    def overwrite(text):
        before = rows.stat()
        rows.write_text(text)
        os.utime(rows, ns=(before.st_atime_ns, before.st_mtime_ns))

    rows = Path("data/raw/rows")
    assert call(built.root, *DVC, "status", "--json").strip() == "{}"  # which leaves DVC knowing the file
    for text in ("two\n", "one\n"):
        overwrite(text)
        with dvc_internals.stage_graph() as (_, has_changed):
            assert has_changed("preprocess") == (text == "two\n")
    overwrite("six\n")
    call(built.root, *DVC, "repro", "preprocess")
    assert Path("data/corpus").read_text() == "six\n"


def test_the_lock_is_the_one_that_dvc_takes(built):
    with dvc_internals.dvc_lock():
        refused = subprocess.run([*DVC, "status"], capture_output=True, text=True)
    assert "Unable to acquire lock" in refused.stderr


def test_a_remote_reaches_a_worker_without_its_secrets(toy, tmp_path):
    assert dvc_internals.default_remote() is None
    call(toy.root, *DVC, "remote", "add", "--default", "ours", "ssh://localhost/store")
    call(toy.root, *DVC, "remote", "modify", "--local", "ours", "password", "secret")
    (tmp_path / "worker/.dvc").mkdir(parents=True)
    dvc_internals.configure_without_git(tmp_path / "worker", dvc_internals.default_remote())
    listed = call(tmp_path / "worker", *DVC, "config", "--list")
    assert "remote.shared.url=ssh://localhost/store" in listed and "secret" not in listed


def test_settings_travel_and_logs_arrive_before_the_server_is_left(prefect_url):
    from prefect import flow, get_run_logger

    with prefect_api():
        assert prefect_internals.reaches_api(prefect_internals.current_settings())
        flow(lambda: get_run_logger().warning("a last word"), name="last-word", persist_result=False)()
    logs = httpx.post(f"{prefect_url}/logs/filter", json={"sort": "TIMESTAMP_DESC"}, trust_env=False).json()
    assert "a last word" in [log["message"] for log in logs]


def test_prefect_still_reads_the_switch_for_its_scheduler():
    import prefect.server.api.server as server

    assert prefect_internals.WITHOUT_SCHEDULER in Path(server.__file__).read_text()
