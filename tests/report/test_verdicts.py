import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from made_up_workspace import made_up_cases, write_workspace

from restyle.artifacts import layout
from restyle.artifacts.disk import read_json
from restyle.artifacts.schemas.pairs import Pair, write_pairs
from restyle.metrics.verdicts import Verdict, read_verdicts, store_verdicts
from restyle.tasks.report.artifacts import Artifacts
from restyle.tasks.report.entries import entries

GOOD = Verdict("The soup was cold.", "The soup was hot.", "positive", True, "ann", "test", "negative")


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_raters_latest_verdict_on_a_rewrite_is_the_one_that_counts():
    assert read_verdicts() == []
    others = [GOOD._replace(rater="bo"), GOOD._replace(model_labelled=True), GOOD._replace(output="Hot.")]
    store_verdicts([GOOD, *others])
    store_verdicts([second := GOOD._replace(accepted=False, correction="The soup was lovely.")])
    assert read_verdicts() == [*others, second]
    store_verdicts(withdrawn=[GOOD])
    assert read_verdicts() == others


def test_a_file_without_qualities_opens_and_gains_them():
    store_verdicts([GOOD])
    pq.write_table(pq.read_table(layout.VERDICTS).drop_columns("qualities"), layout.VERDICTS)
    store_verdicts([new := GOOD._replace(rater="bo", qualities=[("graft", 0.8), ("recast", 0.6)])])
    assert read_verdicts() == [GOOD, new]


def test_raters_who_write_at_once_lose_nothing():
    verdicts = [GOOD._replace(rater=f"rater {number}") for number in range(12)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(store_verdicts, ([verdict] for verdict in verdicts)))
    assert set(read_verdicts()) == set(verdicts)


def test_the_file_is_on_the_disk_before_it_takes_the_old_ones_place(monkeypatch):
    synced = []
    monkeypatch.setattr(
        os, "fsync", lambda file: synced.append((os.fstat(file).st_ino, len(read_verdicts())))
    )
    store_verdicts([GOOD])
    assert synced == [(layout.VERDICTS.stat().st_ino, 0), (layout.RATINGS.stat().st_ino, 1)]


def test_the_report_says_which_systems_learnt_from_corrections():
    def learnt():
        rows = entries(params, read_json(layout.SUMMARY))
        return [row["learnt_from"] for row in rows if row["system"] in ("graft", "pto")]

    params = write_workspace(Path.cwd(), made_up_cases(12))
    store_verdicts([GOOD])
    write_pairs(layout.CORRECTED_PAIRS, [])
    assert learnt() == ["labels", "labels"]
    write_pairs(layout.CORRECTED_PAIRS, [Pair(GOOD.source, GOOD.output, "negative", "positive")])
    assert learnt() == ["labels and corrections", "labels"]


def test_sql_has_the_verdicts():
    params = write_workspace(Path.cwd(), made_up_cases(12))
    store_verdicts([GOOD])
    query = "SELECT item, output, accepted, model_labelled, split FROM verdicts"
    assert Artifacts(params).database.sql(query).fetchall() == [(GOOD.item, GOOD.output, True, False, "test")]
