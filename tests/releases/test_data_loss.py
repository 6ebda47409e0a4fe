"""What the gate decides from the corpus alone."""

import shutil
from pathlib import Path

import pytest
from operating import ROOT, restyle, sample_rows, write_rows
from releasing import offer

from restyle.artifacts import layout
from restyle.artifacts.disk import write_json
from restyle.errors import RestyleError
from restyle.flows.retrain import check_data, repair_releases
from restyle.releases.seen import count_seen
from restyle.releases.store import SEEN, Releases
from restyle.workspace.creating import create_workspace


def corpus(data_hash="new", **sentences):
    counts = {"judge_train": sentences, "judge_dev": dict.fromkeys(sentences, 0)}
    write_json(layout.SUMMARY, {"data_hash": data_hash, "styles": list(sentences), "counts": counts})


def retrain(accept=False, **sentences):
    """The reasons to refuse data of this size. If there are none, a model of it is released."""
    releases, live = Releases(), repair_releases()
    corpus(**sentences)
    data = check_data(live, accept)
    if not data.reasons:
        word = f"word{len(releases.events())}"
        offer(releases, word, sentences=data.sentences, accepted_loss=data.accepted_loss)
    return data.reasons


def test_a_loss_in_all_or_of_one_style_is_refused(releases):
    assert retrain(negative=1000, positive=9000) == []
    assert retrain(negative=600, positive=5400) == [
        "the data has lost 40% of its rows: it has 6,000 sentences to learn from, and had 10,000 in "
        "release 1. If that is on purpose, run `restyle retrain --accept-data-loss` once"
    ]
    (reason,) = retrain(negative=700, positive=20000)
    assert reason.startswith("the style 'negative' has lost 30% of its rows")
    assert retrain(Negative=900, POSITIVE=8100) == []


def test_a_few_rows_of_a_small_start_may_go(releases):
    assert retrain(negative=10, positive=500) == retrain(negative=6, positive=500) == []


def test_small_losses_add_up_even_after_pruning(releases):
    for count in (1000, 900, 810):
        assert retrain(negative=count, positive=count) == []
        releases.prune(1)
    (reason,) = retrain(negative=730, positive=730)
    assert "lost 27%" in reason and "2,000 in release 1" in reason


def test_a_release_that_was_rolled_back_sets_no_bar(releases):
    assert retrain(negative=1000, positive=1000) == retrain(negative=5000, positive=5000) == []
    releases.roll_back()
    assert retrain(negative=1000, positive=1100) == []


def test_an_accepted_loss_lowers_the_bar_once(releases):
    retrain(negative=1000, positive=1000)
    assert retrain(accept=True, negative=600, positive=600) == retrain(negative=590, positive=590) == []
    (reason,) = retrain(negative=400, positive=400)
    assert "had 1,200 when a loss was accepted" in reason
    Path("releases/history.json").write_text("{")
    assert retrain(negative=400, positive=400) == [reason]


def test_accepting_stands_though_the_model_is_refused_and_does_nothing_without_a_loss(releases):
    retrain(negative=1000, positive=1000)
    retrain(accept=True, negative=850, positive=850)
    assert "had 2,000 in release 1" in retrain(negative=750, positive=750)[0]
    offer(releases, "poor", "it is worse", sentences={"negative": 750, "positive": 750}, accepted_loss=True)
    assert retrain(negative=750, positive=750) == []


def test_a_lost_style_is_refused_until_the_link_is_deleted(releases):
    retrain(negative=1000, positive=1000)
    (reason,) = retrain(accept=True, negative=1000, neutral=1000)
    assert reason.startswith("the candidate lacks styles that the live model offers: positive. If that")
    releases.link.unlink()
    assert retrain(negative=100, neutral=100) == []
    assert retrain(negative=100, positive=100, neutral=100) == []  # release 1 sets no bar now


@pytest.mark.parametrize("stored", ["format-1", "format-2"])
def test_a_release_that_recorded_no_counts_is_measured_by_what_is_left_of_its_data(releases, stored):
    shutil.copytree(ROOT / "tests/compatibility" / stored / "releases", releases.root, symlinks=True)
    half = count_seen(releases.folder(1) / SEEN) // 2
    assert "the data has lost 50%" in retrain(negative=half // 2, positive=half - half // 2)[0]
    corpus(releases.events()[0].data_hash, negative=half, positive=half)
    for _ in range(2):  # the second time, the summary is no longer the release's
        assert "the style 'positive' has lost" in retrain(negative=2 * half, positive=half // 2)[0]


def test_a_schedule_cannot_accept_losses():
    from restyle.cli.retrain import retrain as command

    with pytest.raises(RestyleError, match="--accept-data-loss is for a single run"):
        command(cron="0 3 * * 1", accept_data_loss=True)


@pytest.mark.slow
def test_a_half_written_export_is_refused_before_any_training(releases, tmp_path, prefect_url, monkeypatch):
    root, table = tmp_path / "team", tmp_path / "rows.csv"
    write_rows(table, sample_rows(700))
    create_workspace(root, files=[table], preset="quick")
    shutil.copytree(ROOT / "tests/compatibility/format-1/releases", root / "releases", symlinks=True)
    write_rows(table, sample_rows(300))
    first = restyle(root, "retrain")
    assert first.stdout.startswith("Refused: the data has lost "), first.stderr
    assert first.returncode == 0 and "--accept-data-loss" in first.stdout
    assert {line.split(":")[0] for line in first.stderr.splitlines() if line.endswith(": started")} <= {
        "setup",
        "preprocess",
    }

    monkeypatch.delenv("PREFECT_API_URL")
    second = restyle(root, "retrain")
    assert second.stdout.startswith("Nothing new: this data was refused on "), second.stderr
    assert second.stdout.endswith("--accept-data-loss` once. Release 1 is live.\n")
    assert [event.action for event in Releases(root / "releases").events()] == ["released", "refused"]
    assert not (root / ".restyle/prefect").exists()
