"""`restyle run --scheduler`, against a real Dask scheduler and workers."""

from pathlib import Path

import psutil
import pytest
from dask_cluster import dask_cluster
from operating import RESTYLE, change_settings, gone, repro, restyle, started, wait_until

from restyle.errors import RestyleError
from restyle.flows.plan import make_plan
from restyle.flows.remote import run_plan_on_dask

pytestmark = pytest.mark.slow

# Its first attempt hangs until the worker is killed.
VICTIM = """\
if [ ! -e "$TOY/victim" ]; then echo "$$ $PWD" > "$TOY/at"; mv "$TOY/at" "$TOY/victim"; sleep 600; fi
echo "train-a, policy: 3/9, 0:00:06 left"
"""
BYSTANDER = 'for i in $(seq 600); do [ -e "$TOY/victim" ] && break; sleep 0.5; done'


def test_systems_train_on_different_workers_and_a_killed_worker_is_survived(toy, prefect_url, tmp_path):
    with Path(".dvc/config").open("a") as config:
        config.write("    remote = shared\n['remote \"shared\"']\n    url = ../../remote\n")
    toy.hook("train@a", VICTIM)
    toy.hook("train@b", BYSTANDER)
    with (
        dask_cluster(tmp_path / "cluster", workers=2) as cluster,
        started(toy.root, *RESTYLE, "run", "summary", "--scheduler", cluster.address) as run,
    ):
        wait_until(lambda: (toy.folder / "victim").exists() and "train@b" in toy.calls(), run)
        pid, place = (toy.folder / "victim").read_text().split(maxsplit=1)
        stage = psutil.Process(int(pid))
        (doomed,) = [n for n, folder in enumerate(cluster.folders) if Path(place).is_relative_to(folder)]
        cluster.kill_worker(doomed)
        wait_until(lambda: gone(stage), seconds=30)
        assert run.wait(600) == 0, run.log.read_text()

    calls = [line.split(maxsplit=1) for line in (toy.folder / "calls").read_text().splitlines()]
    homes = {"here": toy.root, "doomed": cluster.folders[doomed], "other": cluster.folders[1 - doomed]}
    where = [
        (name, key) for name, at in calls for key, home in homes.items() if Path(at).is_relative_to(home)
    ]
    assert sorted(where) == [
        ("preprocess", "here"),
        ("summary", "here"),
        ("train@a", "doomed"),
        ("train@a", "other"),
        ("train@b", "other"),
    ]
    assert "train-a, policy: 3/9, 0:00:06 left" in run.log.read_text()
    assert Path("data/summary").read_text() == "one\none\n"
    assert make_plan().stale == ()


def test_a_scheduler_needs_a_remote(toy):
    with pytest.raises(RestyleError, match="needs a DVC remote"):
        run_plan_on_dask(make_plan(), 1, None, "unused")


def test_a_local_cluster_needs_no_remote_and_its_worker_gets_the_resolved_settings(trained, prefect_url):
    weights = Path("data/weights/tsst/tsst.safetensors")
    before = weights.read_bytes()
    change_settings(trained, {"systems.tsst.warm_start.steps": 3})
    repro(trained, "index@tsst")
    run = restyle(trained, "run", "train@tsst", "--scheduler", "local", "--workers", "1")
    assert run.returncode == 0, run.stderr
    assert "train@tsst: on the worker " in run.stderr
    assert "train@tsst: Stage 'train@tsst' is cached - skipping run" in run.stderr  # here, it is only fetched
    assert weights.read_bytes() != before
    assert make_plan(["train"]).stale == ()
    assert not list(Path(".restyle").glob(".partial-*"))
