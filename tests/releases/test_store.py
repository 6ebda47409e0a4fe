import errno
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from fake_model import write_fake_model
from releasing import LIVE, candidate, live_word, offer
from typer.testing import CliRunner

from restyle.cli.app import app
from restyle.errors import RestyleError
from restyle.releases.records import GateVerdict, History, refusal_of


def test_a_release_is_a_read_only_copy_that_records_its_origin(releases):
    offer(releases, "good")
    shutil.rmtree("models")
    record = json.loads((LIVE / "release.json").read_text())
    assert (LIVE.readlink(), live_word()) == (Path("0001"), "good")
    assert (record["format"], record["data_hash"], record["settings"]) == (1, "data-good", {"seed": 1})
    assert record["verdict"]["candidate"] == {"acceptable": 61.25}
    assert not any(path.stat().st_mode & 0o222 for path in LIVE.rglob("*") if path.is_file())


def test_a_refusal_stands_until_the_gates_inputs_change(releases):
    offer(releases, "good")
    offer(releases, "fine", "it is worse")
    assert (live_word(), releases.on_disk()) == ("good", [1])
    assert releases.earlier_decision(candidate("fine")).action == "refused"
    assert releases.earlier_decision(replace(candidate("fine"), trial="another gate")) is None


def test_a_refusal_is_found_by_the_models_checksum(releases, tmp_path, tmp_path_factory, monkeypatch):
    offer(releases, "good")
    offer(releases, "poor", "it is worse", "it only copies")
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    copy = shutil.copytree("models/poor", elsewhere / "copy")
    assert refusal_of(Path("models/poor")) == refusal_of(copy) == "it is worse; it only copies"
    assert [refusal_of(path) for path in (LIVE, Path("models/good"), Path("nothing"))] == [None] * 3
    with monkeypatch.context() as patch:
        patch.chdir(elsewhere)
        assert refusal_of(tmp_path / "models/poor") == "it is worse; it only copies"
        assert refusal_of(copy) is None
    write_fake_model(Path("models/poor"), {"bad": "retrained"})
    assert refusal_of(Path("models/poor")) is None
    offer(releases, "poor")
    assert refusal_of(copy) is None


def test_a_rollback_is_not_undone_and_skips_what_was_rolled_back(releases):
    for word in ("good", "fine"):
        offer(releases, word)
    releases.roll_back()
    assert live_word() == "good"
    assert releases.earlier_decision(replace(candidate("fine"), trial="another gate")).release == 2
    offer(releases, "nice")
    assert releases.roll_back().release == 1
    with pytest.raises(RestyleError, match="no release came before the live one; others kept: 2, 3"):
        releases.roll_back()
    releases.roll_back(3)
    assert live_word() == "nice"


def test_a_rollback_leaves_a_damaged_release_but_never_enters_one(releases):
    for word in ("good", "fine"):
        offer(releases, word)
    for name in ("release.json", "weights/table.json"):
        (LIVE / name).unlink()
    releases.roll_back()
    with pytest.raises(RestyleError, match="damaged"):
        releases.roll_back(2)
    assert live_word() == "good"


def test_a_rollback_while_the_gate_runs_stands(releases):
    for word in ("good", "fine"):
        offer(releases, word)
    releases.roll_back()
    verdict = GateVerdict(reasons=[], rows=100, judge_accuracy=98)
    with pytest.raises(RestyleError, match="changed while the gate ran"):
        releases.decide(candidate("nice"), verdict, against=2, seen=Path("seen"))
    assert live_word() == "good"


def test_pruning_keeps_the_live_release_and_its_way_back_and_reuses_no_number(releases):
    for word in ("good", "fine", "nice", "neat"):
        offer(releases, word)
    releases.roll_back(2)
    releases.prune(3)
    assert releases.on_disk() == [1, 2, 4]
    releases.prune(1)
    assert (releases.on_disk(), live_word()) == ([2], "fine")
    assert offer(releases, "cool").release == 5


def test_a_full_disk_leaves_the_live_release_and_the_history_alone(releases, monkeypatch):
    offer(releases, "good")

    def full(self, path):
        path.write_text("{")
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr(History, "write", full)
        offer(releases, "fine")
    assert (live_word(), len(releases.events()), releases.on_disk()) == ("good", 1, [1])
    assert releases.earlier_decision(candidate("fine")) is None


@pytest.mark.parametrize(("text", "fault"), [('{"format": 2}', "needs a newer"), ('{"form', "is damaged")])
def test_a_newer_or_damaged_history_is_refused(releases, text, fault):
    offer(releases, "good")
    Path("releases/history.json").write_text(text)
    with pytest.raises(RestyleError, match=fault):
        releases.events()


def test_the_commands_list_and_roll_back(releases):
    def say(*arguments):
        return CliRunner().invoke(app, ["releases", *arguments], catch_exceptions=False).stdout

    assert "There is no release" in say()
    offer(releases, "good")
    offer(releases, "poor", "it is worse")
    offer(releases, "fine")
    assert say("rollback") == "Release 1 is live.\n"
    rows = [[cell.strip() for cell in line.split("|")[2:-1]] for line in say().splitlines()[2:]]
    assert rows == [
        ["released", "1", "data-goo", "61.2", "", "live"],
        ["refused", "", "data-poo", "61.2", "", "it is worse"],
        ["released", "2", "data-fin", "61.2", "", ""],
        ["rolled back", "1", "data-goo", "", "", "live"],
    ]
