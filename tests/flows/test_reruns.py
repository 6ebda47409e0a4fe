"""What `dvc repro` runs again, and what it leaves, after a change to the settings or to the code."""

import shutil

import pytest
import yaml
from operating import change_settings, prepare, repro

from restyle.artifacts import layout
from restyle.flows.plan import make_plan
from restyle.tasks import index
from restyle.workspace import dependencies

pytestmark = pytest.mark.slow

MODELS = ("transfer", "transfer-variant")
TSST_DECODING = {"transfer@tsst", "transfer-variant@wide"}


def reruns(root):
    ran = repro(root, *MODELS)
    assert ran[0] == "config"
    return set(ran[1:])


def test_a_setting_reruns_exactly_the_stages_that_it_touches(trained):
    assert repro(trained, *MODELS) == []
    for changes, stages in [
        ({"seed": 1, "release.keep": 9, "report.title": "Trial", "presets.paper.pto.hidden": 8}, set()),
        ({"variants.wide.beam": 1}, {"transfer-variant@wide"}),
        ({"decoding.pto.steps": 1}, {"transfer@pto"}),
        ({"systems.tsst.warm_start.steps": 3}, {"index@tsst", "train@tsst", *TSST_DECODING}),
        (
            {"presets.quick.pretrain.stop.hidden": 8},
            {"pretrain@stop", "needs-pto", "index@pto", "train@pto", "transfer@pto"},
        ),
    ]:
        change_settings(trained, changes)
        assert reruns(trained) == stages, changes


def test_an_edit_to_decoding_to_the_report_or_to_another_method_retrains_nothing(trained, monkeypatch):
    package = shutil.copytree(layout.PACKAGE, trained.parent / "site/restyle")
    for module in (layout, dependencies):
        monkeypatch.setattr(module, "PACKAGE", package)
    prepare(trained)
    for files, stages in [
        (["tasks/report/contents.py", "models/graft/train.py"], set()),
        (["models/tsst/decode.py"], TSST_DECODING),
        (["models/pto/rewards.py"], {"index@pto", "train@pto"}),  # to the same weights, so nothing follows
    ]:
        for file in files:
            with (package / file).open("a") as source:
                source.write("\n")
        assert reruns(trained) == stages, files


def test_a_setting_that_is_edited_in_mid_run_waits_for_the_next_run(trained, monkeypatch):
    weights, build_index = layout.WEIGHTS / "tsst/tsst.safetensors", index.run
    before = weights.read_bytes()
    # DVC would restore both stages from its lock file, or else from its run cache.
    lock = yaml.safe_load((trained / "dvc.lock").read_text())
    del lock["stages"]["index@tsst"], lock["stages"]["train@tsst"]
    (trained / "dvc.lock").write_text(yaml.safe_dump(lock, sort_keys=False))
    shutil.rmtree(trained / ".dvc/cache/runs")

    def edit_and_build_index(params, system):
        change_settings(trained, {"systems.tsst.warm_start.steps": 3})
        build_index(params, system)

    monkeypatch.setattr(index, "run", edit_and_build_index)
    assert repro(trained, "train@tsst") == ["index@tsst", "train@tsst"]
    assert weights.read_bytes() == before

    assert make_plan(["train"]).stale == ("index@tsst", "train@tsst")
    assert repro(trained, "train") == ["index@tsst", "train@tsst"]
    assert weights.read_bytes() != before
