import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import psutil
import pytest
import staged_model
from dask_cluster import dask_cluster, kill
from fake_model import write_fake_model
from staged_model import STALL, Stage, eventually
from typer.testing import CliRunner

import restyle
from restyle.cli.app import app
from restyle.errors import RestyleError
from restyle.flows import shards
from restyle.flows.shards import SHARDS_PER_SLOT, shard_folder, transfer_in_shards
from restyle.limits import BATCH

pytestmark = pytest.mark.slow

ROWS = 4  # in a shard, where the tests make them small
TEXTS = [f"Meal {number} 🍕 was {('cold', 'great', 'stale')[number % 3]}." for number in range(50)]


@pytest.fixture(scope="module")
def shared_cluster(tmp_path_factory):
    with dask_cluster(tmp_path_factory.mktemp("cluster"), workers=0) as cluster:
        cluster.stage = Stage(cluster.root)
        yield cluster


@pytest.fixture
def cluster(shared_cluster, monkeypatch):
    """Two workers, whatever earlier tests killed."""
    cluster = shared_cluster
    with monkeypatch.context() as patch:
        for name, value in cluster.stage.environment().items():
            patch.setenv(name, value)
        while sum(worker.poll() is None for worker in cluster.workers) < 2:
            cluster.add_worker()
    cluster.wait_for_workers()
    cluster.stage.reset()
    monkeypatch.setattr("restyle.limits.BATCH", ROWS // shards.SHARD_BATCHES)
    yield cluster
    cluster.stage.go()


@pytest.fixture
def model(tmp_path, monkeypatch):
    """By a path that means nothing where the workers run."""
    monkeypatch.chdir(tmp_path)
    return write_fake_model(tmp_path / "table").relative_to(tmp_path)


def transfer(cluster, model, texts=TEXTS, written=None, **options):
    written = [] if written is None else written
    options = {"to": "positive", "strength": 0.5, "keep": [], **options}
    folder = model.with_name("shards")
    transfer_in_shards(model, texts, written.extend, folder=folder, scheduler=cluster.address, **options)
    return written


def in_one_process(model, texts=TEXTS, **options):
    return restyle.load(model).transfer_many(texts, **{"to": "positive", **options})


@contextmanager
def command(stage, *arguments):
    line = [sys.executable, staged_model.__file__, "transfer", "--to=positive", *arguments]
    env = os.environ | stage.environment()
    process = subprocess.Popen(line, env=env, stderr=subprocess.PIPE, text=True, start_new_session=True)
    try:
        yield process
    finally:
        kill(process)


def test_workers_load_the_model_once_and_the_input_is_read_little_ahead(cluster, model):
    written, ahead = [], []

    def texts():
        for read, text in enumerate(TEXTS):
            ahead.append(read - len(written))
            yield text

    assert transfer(cluster, model, texts(), written) == in_one_process(model)
    assert max(ahead) < (2 * SHARDS_PER_SLOT + 1) * ROWS < len(TEXTS)
    loads = [pid for pid, _ in cluster.stage.records("loaded")]
    assert len(loads) == len(set(loads)) == 2
    assert not list(cluster.root.rglob("table.json"))


def test_a_shard_is_reused_only_for_the_same_texts_model_and_options(cluster, model):
    def shards_rewritten(texts=TEXTS[:8], **options):
        before = {path: path.stat().st_mtime_ns for path in model.with_name("shards").glob("*.json")}
        assert transfer(cluster, model, texts, **options) == in_one_process(model, texts, **options)
        after = model.with_name("shards").glob("*.json")
        return sum(before.get(path) != path.stat().st_mtime_ns for path in after)

    assert shards_rewritten() == 2
    assert shards_rewritten() == 0
    next(model.with_name("shards").glob("*.json")).write_bytes(b"")
    assert shards_rewritten() == 1
    assert shards_rewritten([*TEXTS[:7], "Rude staff."]) == 1
    assert shards_rewritten([]) == 0
    for options in ({"to": "negative"}, {"strength": 0.0}, {"keep": ["cold"]}):
        assert shards_rewritten(**options) == 2
    write_fake_model(model, {"cold": "warm"})
    assert shards_rewritten() == 2


def test_a_fault_on_a_worker_comes_back_as_itself(cluster, model):
    with pytest.raises(RestyleError, match="has no style 'polite'"):
        transfer(cluster, model, to="polite")


def test_shards_are_task_runs_on_the_users_prefect_server(cluster, model, prefect_url):
    assert transfer(cluster, model, TEXTS[:8]) == in_one_process(model, TEXTS[:8])
    wanted = {"task_runs": {"name": {"like_": "rewrite_shard"}, "state": {"type": {"any_": ["COMPLETED"]}}}}
    eventually(lambda: httpx.post(f"{prefect_url}/task_runs/count", json=wanted).json() == 2)
    assert "Meal" not in httpx.post(f"{prefect_url}/task_runs/filter", json=wanted).text


def test_a_killed_command_resumes_from_its_finished_shards(cluster, model, tmp_path, monkeypatch):
    monkeypatch.setattr("restyle.limits.BATCH", BATCH)
    texts = [f"Meal {number} was cold." for number in range(1024)] + [f"The {STALL} was bad."]
    (tmp_path / "in.txt").write_text("\n".join(texts))
    arguments = f"--model={model}", "--input=in.txt", "--output=out.txt", f"--scheduler={cluster.address}"
    with command(cluster.stage, *arguments):
        eventually(lambda: len(list(tmp_path.glob(".out.txt.shards/[!.]*.json"))) == 2)
        eventually(lambda: cluster.stage.records("stalled"))
    assert not (tmp_path / "out.txt").exists()

    cluster.stage.reset()
    cluster.stage.go()
    assert CliRunner().invoke(app, ["transfer", "--to=positive", *arguments]).exit_code == 0
    assert [size for _, size in cluster.stage.records("batch")] == ["1"]
    assert (tmp_path / "out.txt").read_text().splitlines() == [r.text for r in in_one_process(model, texts)]
    assert [path.name for path in tmp_path.glob("*out*")] == ["out.txt"]
    assert not list(cluster.root.rglob("table.json"))


def test_a_trained_model_gives_what_it_gives_in_one_process(cluster, sample_workspace, tmp_path):
    model = tmp_path / "live"
    model.symlink_to(sample_workspace / "data/models/graft")
    assert transfer(cluster, model, keep=["meal"]) == in_one_process(model, keep=["meal"])


def test_the_shard_of_a_killed_worker_goes_to_another(cluster, model, monkeypatch):
    texts = [*TEXTS[:10], f"The {STALL} was bad.", *TEXTS[10:]]

    def kill_the_stalled_worker():
        pid, _ = eventually(lambda: cluster.stage.records("stalled"))[0]
        cluster.kill_worker([worker.pid for worker in cluster.workers].index(pid))

    with ThreadPoolExecutor() as pool:
        run = pool.submit(transfer, cluster, model, texts)
        kill_the_stalled_worker()
        cluster.stage.go()
        assert run.result() == in_one_process(model, texts)

        # With the last worker goes the run, rather than wait for ever.
        monkeypatch.setattr("restyle.flows.cluster.WORKER_SECONDS", 1)
        monkeypatch.setattr("restyle.flows.cluster.CHECK_SECONDS", 1)
        cluster.stage.reset()
        run = pool.submit(transfer, cluster, model, texts, strength=1)
        kill_the_stalled_worker()
        with pytest.raises(RestyleError, match="has had no workers"):
            run.result()


def test_the_shard_of_a_stopped_worker_goes_to_another(cluster, model, monkeypatch, capsys):
    monkeypatch.setattr("restyle.flows.cluster.CHECK_SECONDS", 1)
    monkeypatch.setattr("restyle.flows.cluster.SILENT_SECONDS", 8)
    texts = [*TEXTS[:10], f"The {STALL} was bad.", *TEXTS[10:]]
    with ThreadPoolExecutor() as pool:
        run = pool.submit(transfer, cluster, model, texts)
        pid, _ = eventually(lambda: cluster.stage.records("stalled"))[0]
        os.kill(pid, signal.SIGSTOP)
        try:
            cluster.stage.go()
            assert run.result(timeout=120) == in_one_process(model, texts)
        finally:
            cluster.kill_worker([worker.pid for worker in cluster.workers].index(pid))
    assert "stopped answering" in capsys.readouterr().err


def test_a_local_cluster_is_on_loopback_and_ends_on_ctrl_c(model, tmp_path):
    (tmp_path / "in.txt").write_text(f"The {STALL} was bad.\n")
    stage = Stage(tmp_path)
    with command(stage, f"--model={model}", "--input=in.txt", "--output=out.txt", "--workers=2") as process:
        eventually(lambda: stage.records("stalled"))  # one worker is busy, and the other idle
        family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
        assert {socket.laddr.ip for member in family for socket in member.net_connections()} == {"127.0.0.1"}
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate(timeout=120)[1].strip() == ""
    assert process.returncode == 130
    eventually(lambda: not any(is_alive(member) for member in family))
    assert not list(tmp_path.glob("*out*"))


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_two_commands_cannot_share_an_output(tmp_path):
    with shard_folder(tmp_path / "out.csv") as folder:
        with pytest.raises(RestyleError, match="another"), shard_folder(tmp_path / "out.csv"):
            pass
        assert folder.exists()
