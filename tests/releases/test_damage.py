"""Damaged releases and histories, and kills between two renames."""

import json
import os
import shutil
import signal
from functools import partial
from itertools import count
from pathlib import Path

import pytest
from operating import ROOT
from releasing import LIVE, candidate, change_a_byte, live_word, offer
from typer.testing import CliRunner

from restyle.cli.app import app
from restyle.errors import RestyleError
from restyle.releases.store import Releases

HISTORY = Path("releases/history.json")


@pytest.fixture
def three(releases):
    """Releases 1 to 3, with a refusal before the last."""
    offer(releases, "good")
    offer(releases, "fine")
    offer(releases, "poor", "it is worse")
    offer(releases, "nice")
    return releases


def story(events):
    return [(event.action, event.release) for event in events]


def doctor():
    result = CliRunner().invoke(app, ["doctor"], catch_exceptions=False)
    lines = (" ".join(line.split()) for line in result.stdout.splitlines())
    return result.exit_code, [line for line in lines if line.split()[1].startswith("release")]


@pytest.mark.parametrize(
    ("name", "after"),
    [
        ("weights/table.json", None),
        ("model.json", None),
        ("seen.parquet", None),
        ("release.json", b'"rows": 10'),  # still valid JSON
    ],
)
def test_a_changed_byte_in_the_live_release_is_noticed_and_left_behind(three, name, after, capsys):
    change_a_byte(LIVE / name, after)
    damaged = (LIVE / name).read_bytes()
    status, findings = doctor()
    assert status == 1
    assert findings[0].startswith("invalid release 3: ") and name in findings[0]

    assert three.repair() is None
    assert "Rolled back from release 3 to release 2." in capsys.readouterr().err
    assert live_word() == "fine" and name in three.events()[-1].damage
    assert (three.folder(3) / name).read_bytes() == damaged
    status, findings = doctor()
    assert (status, findings[0]) == (0, "ok release 2: live and intact")
    assert three.earlier_decision(candidate("nice")) is None  # so it goes before the gate again
    assert offer(three, "nice").release == three.earlier_decision(candidate("nice")).release == 4


def test_a_release_from_before_the_records_checksums_is_checked_too(releases):
    shutil.copytree(ROOT / "tests/compatibility/format-1/releases", releases.root, symlinks=True)
    assert releases.damage_of(1) is releases.damage_of_history() is None
    change_a_byte(LIVE / "seen.parquet", (LIVE / "seen.parquet").read_bytes()[:-1])
    assert "seen.parquet is damaged" in releases.damage_of(1)


def test_a_rollback_passes_over_damaged_releases(three):
    change_a_byte(three.folder(2) / "seen.parquet")
    with pytest.raises(RestyleError, match=r"0002/seen\.parquet is damaged"):
        three.roll_back(2)
    assert (three.roll_back().release, live_word()) == (1, "good")


def test_a_repair_does_not_undo_a_rollback(three):
    three.roll_back(1)
    shutil.rmtree(three.folder(1))
    assert three.repair() == "releases/0001 is missing"
    assert three.live() == 1
    assert three.earlier_decision(candidate("nice"), live_is_damaged=True).release == 3
    assert three.earlier_decision(candidate("good"), live_is_damaged=True) is None
    assert three.roll_back(2).release == 2


def test_a_release_that_needs_a_newer_version_stays_live(three):
    (LIVE / "release.json").chmod(0o644)
    (LIVE / "release.json").write_text('{"format": 2}')
    with pytest.raises(RestyleError, match="needs a newer restyle"):
        three.repair()
    assert three.live() == 3


def test_pruning_keeps_an_intact_release_before_a_damaged_one(three):
    change_a_byte(three.folder(2) / "weights/table.json")
    three.prune(2)
    assert three.on_disk() == [1, 3]


@pytest.mark.parametrize("number", [None, 2])
@pytest.mark.parametrize("share", [0, 0.4, 0.9])
def test_a_truncated_history_is_kept_and_rebuilt_by_a_rollback(three, share, number):
    before, text = three.events(), HISTORY.read_text()
    HISTORY.write_text(cut := text[: int(share * len(text))])
    assert three.roll_back(number).release == 2
    assert Path("releases/history.damaged-1.json").read_text() == cut
    assert json.loads(HISTORY.read_text())["format"] == 1
    saved = [event for event in before if event.action == "released" or share == 0.9]
    assert story(three.events()) == [*story(saved), ("rolled back", 2)]
    assert three.events()[0].verdict == before[0].verdict
    assert three.earlier_decision(candidate("nice")).release == 3


def test_each_damaged_history_is_reported_and_has_its_own_copy(three):
    three.roll_back()
    before = story(three.events())
    change_a_byte(HISTORY, b'"rows": 10')
    status, (finding, _) = doctor()
    assert status == 1 and finding.startswith(f"invalid release history: {HISTORY} is damaged")
    listed = CliRunner().invoke(app, ["releases"])
    assert "rolled back" in listed.stdout and "is damaged" in str(listed.exception)
    three.repair()
    assert story(three.events()) == before and three.events()[0].verdict.rows == 100
    HISTORY.write_bytes(HISTORY.read_bytes()[:50])
    assert three.damage_of_history() == f"{HISTORY} is damaged: it cannot be read"
    three.repair()
    assert len(list(three.root.glob("history.damaged-*.json"))) == 2
    HISTORY.unlink()
    assert three.damage_of_history() == f"{HISTORY} is missing"
    three.repair()
    assert story(three.events()) == [("released", 1), ("released", 2), ("released", 3), ("rolled back", 2)]


def test_a_rollback_works_when_both_the_history_and_the_live_record_are_lost(three):
    HISTORY.write_text("{")
    (LIVE / "release.json").unlink()
    assert three.roll_back().release == 2


def killed(action, renames):
    """Whether SIGKILL, sent to a forked process just after so many renames, came before `action` ended."""
    if (pid := os.fork()) == 0:
        done, rename = count(1), os.replace

        def rename_and_die(*paths):
            rename(*paths)
            if next(done) == renames:
                os.kill(os.getpid(), signal.SIGKILL)

        try:
            os.replace = rename_and_die
            action()
            os._exit(0)
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return bool(status)


@pytest.mark.filterwarnings("ignore:.*fork")  # the child only writes files
@pytest.mark.parametrize("action", ["first release", "release", "rollback"])
def test_after_a_kill_at_any_rename_the_history_agrees_with_the_link(releases, action):
    outcomes = set()
    for renames in count(1):
        shutil.rmtree(releases.root, ignore_errors=True)
        for word in () if action == "first release" else ("good", "fine"):
            offer(releases, word)
        before, was_live, new = releases.events(), releases.live(), candidate("nice")
        if not killed(
            releases.roll_back if action == "rollback" else partial(offer, releases, "nice"), renames
        ):
            break
        outcomes.add(switched := releases.live() != was_live)
        expected = [("rolled back" if action == "rollback" else "released", releases.live())] * switched
        assert story(Releases().events()) == story(before) + expected
        assert bool(releases.earlier_decision(new)) == (switched and action != "rollback")
        releases.repair()
        stored = json.loads(HISTORY.read_text())["events"] if HISTORY.exists() else []
        assert len(stored) == len(before) + switched
    assert outcomes == ({True} if action == "rollback" else {False, True})
