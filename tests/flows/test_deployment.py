"""docs/prefect.md on the toy pipeline, with a real server, pool and worker, and a webhook of our own."""

import json
import re
import shlex
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import httpx
import pytest
from made_up_workspace import made_up_cases, write_workspace
from operating import ROOT, call, change_settings, family, replace_stages, started, wait_until
from prefect.automations import Automation
from prefect.deployments import run_deployment

from restyle.errors import RestyleError
from restyle.flows import entrypoints
from restyle.flows.server import prefect_api

pytestmark = pytest.mark.slow

PAGE = (ROOT / "docs/prefect.md").read_text()
KEY, SENTENCE = "sk-made-up-0123456789", "Ann Lee owes us money."
PIPELINE = """\
stages:
  preprocess:
    cmd: sh -e "$TOY/stage" && mkdir -p data/corpus && cp data/raw/summary.json data/corpus
    deps: [data/raw]
    outs: [data/corpus]
  evaluate:
    foreach: [pto, tsst]
    do:
      cmd: mkdir -p data/scores && cp "$TOY/made-up/data/scores/${item}.parquet" data/scores
      outs: ["data/scores/${item}.parquet"]
      deps: [data/corpus]
"""
TALKATIVE = f"""\
echo "90% of 700 rows are kept"
echo "reading rows: 3/12, 0:00:06 left" >&2
echo "warning: the key $RESTYLE_TEACHER_KEY was refused for '{SENTENCE}'" >&2
"""


def documented(start):
    return shlex.split(re.search(f"^{start}.*", PAGE, re.MULTILINE)[0])


def write_summary(sentences):
    styles = ["negative", "positive"]
    counts = {"judge_train": dict.fromkeys(styles, sentences), "judge_dev": dict.fromkeys(styles, 0)}
    summary = {"data_hash": f"of {sentences}", "styles": styles, "counts": counts}
    Path("data/raw/summary.json").write_text(json.dumps(summary))


@pytest.fixture
def alerts(prefect_url):
    """What the page's automation has posted."""
    posted = []

    class Hook(BaseHTTPRequestHandler):
        def do_POST(self):
            posted.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

    script = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]
    with HTTPServer(("127.0.0.1", 0), Hook) as server, prefect_api():
        script, replaced = re.subn(r'https://[^"]+', f"http://127.0.0.1:{server.server_port}", script)
        assert replaced == 1
        exec(script, {})
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield posted
        Automation.read(name="restyle-alerts").delete()
        server.shutdown()


def test_a_worker_shows_logs_and_scores_and_a_refusal_and_a_failure_each_call_the_webhook_once(
    toy, prefect_url, alerts, monkeypatch
):
    (toy.folder / "made-up").mkdir()
    write_workspace(toy.folder / "made-up", made_up_cases(20))
    change_settings(toy.root, {"external": {}})
    replace_stages(toy.root, PIPELINE)
    shutil.copy(ROOT / "prefect.yaml", toy.root)
    shutil.copytree(ROOT / "tests/compatibility/format-1/releases", "releases", symlinks=True)
    write_summary(700)
    toy.hook("preprocess", TALKATIVE)

    def ask(what, run):
        mine = {"flow_run_id": {"any_": [str(run.id)]}}
        found = httpx.post(f"{prefect_url}/{what}/filter", json={what: mine}, timeout=60, trust_env=False)
        return found.raise_for_status().json()

    def finish(flow, **parameters):
        run = run_deployment(f"{flow}/workspace", parameters=parameters, timeout=600, poll_interval=1)
        wait_until(lambda: len(family(worker)) == 1, worker)  # its logs have been sent
        return run

    monkeypatch.delenv("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL")  # importing the flows has set it
    env = {"PREFECT_WORKER_QUERY_SECONDS": "2", "RESTYLE_TEACHER_KEY": KEY, "PYTHONUNBUFFERED": "1"}
    with started(toy.root, *documented("prefect worker start"), env=env) as worker:
        wait_until(lambda: "started!" in worker.log.read_text(), worker)
        call(toy.root, *documented("prefect --no-prompt deploy"))

        trained = finish("restyle-run", targets=["pto"])
        assert trained.state.name == "Completed", worker.log.read_text()
        stages = wait_until(lambda: len(found := ask("task_runs", trained)) >= 2 and found, seconds=60)
        ids = {stage["name"]: stage["id"] for stage in stages}
        assert set(ids) == {"preprocess", "evaluate@pto"}
        logs = [log for log in ask("logs", trained) if log["task_run_id"] == ids["preprocess"]]
        assert [(log["level"], log["message"]) for log in logs[:2]] == [
            (20, "90% of 700 rows are kept"),
            (30, "warning: the key [redacted] was refused for [redacted]"),
        ]
        artifacts = {artifact["type"]: artifact for artifact in ask("artifacts", trained)}
        progress, table = artifacts["progress"], artifacts["table"]
        assert (progress["task_run_id"], progress["data"]) == (ids["preprocess"], 100)
        (scores,) = json.loads(table["data"])
        assert (table["key"], scores["system"], scores["joint"]) == ("restyle-scores", "pto", 80)

        write_summary(50)
        refused = finish("restyle-retrain", system="pto")  # the toy has no stage for release.system
        assert refused.state.name == "Refused", worker.log.read_text()

        write_summary(701)
        toy.hook("preprocess", f"echo \"error: no output for '{SENTENCE}'\" >&2; exit 1")
        failed = finish("restyle-retrain", system="pto")
        worker.terminate()
        worker.wait(120)
    assert f"error: the run {failed.name} failed: no output for '{SENTENCE}'\n" in worker.log.read_text()
    assert worker.log.read_text().count("90% of 700 rows are kept") == 2  # once for each of two runs

    # Events are acted on in order, so after this one no second call for the others is on its way.
    with pytest.raises(RestyleError, match="system: must be one of"):
        entrypoints.retrain(str(toy.root), system="typo")
    wait_until(lambda: alerts and "'typo'" in alerts[-1]["text"], seconds=120)
    assert [(alert["run"], alert["event"]) for alert in alerts[:-1]] == [
        (refused.name, "prefect.flow-run.Refused"),
        (failed.name, "prefect.flow-run.Failed"),
    ]
    assert alerts[0]["text"].startswith("Refused: the data has lost ")
    assert alerts[1]["text"].endswith("no output for [redacted]")
    kinds = ("logs", "artifacts", "task_runs")
    told = json.dumps([alerts, *(ask(kind, run) for kind in kinds for run in (trained, refused, failed))])
    assert "Traceback" in told and SENTENCE not in told and KEY not in told
