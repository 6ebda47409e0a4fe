import shutil
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

from fake_model import write_fake_model
from staged_model import STALL, eventually

from restyle.releases.records import Event, GateVerdict, History
from restyle.rewriting.folder import read_manifest
from restyle.server.live import LiveModel


def release(root, name, word):
    return write_fake_model(root / "releases" / name, {"rude": word})


def go_live(folder):
    link = folder.with_name("next")
    link.symlink_to(folder.name)
    link.replace(folder.with_name("live"))


def word_of(live):
    return live.served.model.transfer("rude", to="positive").text


def test_no_request_is_dropped_by_a_release_a_damaged_one_or_a_stop(tmp_path, start_server):
    write_fake_model(tmp_path / "data/models/graft", {"rude": "kind"})
    stop = threading.Event()

    def ask(text="rude"):
        response = server.client.post("/transfer", json={"texts": [text], "to": "positive"})
        return response.raise_for_status().json()["rewrites"][0]["text"]

    def keep_asking():
        answers = [ask()]
        while not stop.wait(0.05):
            answers.append(ask())
        return list(dict.fromkeys([*answers, ask()]))

    def health():
        return server.client.get("/health").json()

    with start_server(tmp_path) as server, ThreadPoolExecutor(4) as pool:
        assert ask() == "kind"
        clients = [pool.submit(keep_asking) for _ in range(4)]
        try:
            go_live(release(tmp_path, "0001", "polite"))
            eventually(lambda: health()["model"] == "0001")
            damaged = release(tmp_path, "0002", "lovely")
            (damaged / "weights/table.json").write_text("{")
            go_live(damaged)
            eventually(lambda: health()["status"] == "degraded")
        finally:
            stop.set()
        assert all(client.result() in (["kind", "polite"], ["polite"]) for client in clients)
        assert health()["model"] == "0001"
        assert "0002 is damaged" in health()["problem"]

        last = pool.submit(ask, f"rude {STALL}")
        eventually(lambda: server.stage.records("stalled"))
        server.process.send_signal(signal.SIGINT)
        server.stage.go()
        assert last.result() == f"polite {STALL}"
        assert server.process.wait(60) == 130
        assert "Traceback" not in server.log.read_text()


def test_a_folder_is_followed_when_it_is_removed_and_written_again(tmp_path):
    folder = release(tmp_path, "model", "kind")
    live = LiveModel([folder])
    shutil.rmtree(folder)
    live.refresh()
    assert (word_of(live), "there is no model" in live.served.problem) == ("kind", True)
    release(tmp_path, "model", "warm")
    live.refresh()
    assert (word_of(live), live.served.problem) == ("warm", None)


def test_a_copy_in_progress_is_served_once_it_is_whole(tmp_path):
    folder, new = release(tmp_path, "model", "kind"), release(tmp_path, "new", "lovely")
    live = LiveModel([folder])
    shutil.copy(new / "model.json", folder)
    live.refresh()
    assert (word_of(live), "damaged" in live.served.problem) == ("kind", True)
    shutil.copytree(new, folder, dirs_exist_ok=True)
    live.refresh()
    assert (word_of(live), live.served.problem) == ("lovely", None)


def test_a_rollback_from_a_model_that_cannot_rewrite_clears_the_problem(tmp_path):
    good = release(tmp_path, "0001", "kind")
    go_live(good)
    live = LiveModel([tmp_path / "releases/live"])
    model = live.served.model
    broken = write_fake_model(tmp_path / "releases/0002", {"test": 0})
    go_live(broken)
    live.refresh()
    assert live.served.problem.startswith("0002 cannot be served")
    go_live(good)
    live.refresh()
    assert (live.served.model, live.served.problem) == (model, None)


def test_a_model_that_the_gate_refused_is_served_with_a_warning(tmp_path, caplog):
    passed, refused = release(tmp_path, "0001", "kind"), write_fake_model(tmp_path / "data/models/graft")
    verdict = GateVerdict(reasons=["the candidate is worse"], rows=50, judge_accuracy=90)
    event = Event(
        action="refused", previous=1, model=read_manifest(refused).checksum, data_hash="", verdict=verdict
    )
    History(events=[event]).write(tmp_path / "releases/history.json")
    LiveModel([passed])
    assert caplog.messages == []
    assert word_of(LiveModel([refused])) == "friendly"
    assert caplog.messages == ["warning: the release gate refused graft: the candidate is worse"]
