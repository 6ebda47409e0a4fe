"""`restyle retrain --cron`: a real Prefect server fires the schedule, and real models meet real judges."""

import random
import re
from pathlib import Path

import httpx
import pytest
from operating import (
    RESTYLE,
    change_settings,
    family,
    gone,
    replace_stages,
    sample_rows,
    started,
    train_only_a_small_graft,
    wait_until,
    write_rows,
)
from small_judges import small_judges

from restyle.errors import RestyleError
from restyle.flows.schedule import serve_schedule
from restyle.releases.store import Releases
from restyle.workspace.creating import create_workspace

pytestmark = pytest.mark.slow

# The real stages up to the model, in one process: starting ten would take several times as long as the work.
PIPELINE = """\
stages:
  evaluate:
    foreach: [graft]
    do:
      cmd: python stages.py
      deps: [data/raw]
      outs: [data/resolved.yaml, data/corpus, data/judges, data/models]
"""
STAGES = """\
from restyle.tasks.__main__ import main

main("config")
main("preprocess")
main("checker")
for network in ("forward", "backward"):
    main("pretrain", network)
for judge in ("style", "ngram"):
    main("judges", judge)
for stage in ("needs", "index", "train", "transfer"):
    main(stage, "graft")
main("evaluate")
main("evaluate", "graft")
"""


def test_new_rows_give_a_release_no_change_does_nothing_and_shuffled_labels_are_refused(
    tmp_path, tmp_path_factory, seed_prefect
):
    root, table, rows = tmp_path / "team", tmp_path / "rows.csv", sample_rows(1100)
    write_rows(table, rows[:700])
    create_workspace(root, files=[table], preset="quick")
    train_only_a_small_graft(root)
    change_settings(root, {"external": {}} | small_judges(tmp_path_factory))
    replace_stages(root, PIPELINE)
    (root / "stages.py").write_text(STAGES)
    seed_prefect(root)
    releases = Releases(root / "releases")
    options = "--cron", "* * * * * */10", "--timezone", "asia/tokyo"

    with started(root, *RESTYLE, "retrain", *options, env={"PREFECT_RUNNER_POLL_FREQUENCY": "2"}) as serving:

        def printed(pattern):
            return wait_until(lambda: re.search(pattern, serving.log.read_text()), serving, seconds=1200)[1]

        def outcome():
            """Of the next run that has something to do."""
            before = len(serving.log.read_text())
            return printed(rf"(?sm)\A.{{{before}}}.*?^((Release \d|Refused|error)[^\n]*)")

        def ask(what):
            return httpx.post(f"{url}/{what}/filter", json={}, timeout=60, trust_env=False).json()

        url = printed(r"Prefect is at (\S+)\n")
        assert outcome() == "Release 1 is live."
        assert printed("(Nothing new.*)\n") == "Nothing new: this model is release 1. Release 1 is live."

        write_rows(table, rows)
        assert outcome() == "Release 2 is live."
        verdict = releases.events()[-1].verdict
        assert verdict.rows >= 30
        assert verdict.candidate["usable"] > 0 and verdict.live is not None

        texts, labels = zip(*rows, strict=True)
        write_rows(table, zip(texts, random.Random(0).sample(labels, len(labels)), strict=True))
        assert outcome().startswith("Refused: the judge is weak")

        table.write_text("nothing,useful\n")
        assert re.match(r"error: the run \S+ failed: .*rows\.csv", outcome())
        assert [event.action for event in releases.events()] == ["released", "released", "refused"]
        assert releases.live() == 2

        (deployment,) = (found for found in ask("deployments") if found["description"] == str(root))
        assert deployment["schedules"][0]["schedule"]["timezone"] == "Asia/Tokyo"
        ended = [run for run in ask("flow_runs") if run["auto_scheduled"] and run["end_time"]]
        assert {run["state_name"] for run in ended} == {
            "Released",
            "Unchanged",
            "Refused",
            "Failed",
            "Skipped",
        }
        runs = [run for run in ended if run["state_name"] != "Skipped"]
        times = [
            time for span in sorted((run["start_time"], run["end_time"]) for run in runs) for time in span
        ]
        assert times == sorted(times)
        gates = [artifact for artifact in ask("artifacts") if artifact["key"] == "restyle-gate"]
        tables = {artifact["flow_run_id"]: artifact["data"] for artifact in gates}
        assert all("held-out rows" in tables[run["id"]] for run in runs if run["state_name"] != "Failed")
        assert any("| release 1 " in text for text in tables.values())

        wait_until(lambda: serving.log.read_text().endswith("evaluate@graft: started\n"), serving)
        members = family(serving)
        serving.kill()
        wait_until(lambda: all(map(gone, members)), seconds=60)
    assert "Traceback" not in serving.log.read_text()


@pytest.mark.parametrize(
    ("cron", "zone", "fault"),
    [("weekly", "UTC", "--cron must be"), ("0 3 * * 1", "Paris", "--timezone must be")],
)
def test_a_wrong_schedule_is_named_before_anything_starts(tmp_path, monkeypatch, cron, zone, fault):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(RestyleError, match=fault):
        serve_schedule(cron, zone, None)
    assert not Path(".restyle").exists()
