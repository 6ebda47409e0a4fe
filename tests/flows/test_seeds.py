"""A system with several seeds, in the real pipeline."""

import pytest
from operating import change_settings, repro

from restyle.artifacts import layout
from restyle.flows.plan import make_plan, with_every_seed
from restyle.tasks import index, train
from restyle.workspace.dvc_internals import stage_graph
from restyle.workspace.upgrading import upgrade

pytestmark = pytest.mark.slow

TSST = {"method": "tsst", "retriever": "random"}


def weights(run):
    return (layout.WEIGHTS / run / "tsst.safetensors").read_bytes()


def stale_training(root):
    repro(root, "config")
    with stage_graph() as (graph, has_changed):
        return {stage for stage in graph if stage.startswith(("index@", "train@")) and has_changed(stage)}


def test_a_new_seed_trains_only_itself_and_as_it_would_alone(trained):
    change_settings(trained, {"systems.tsst.seeds": [1, 2]})
    with pytest.raises(SystemExit, match=r"dvc\.yaml was written for other seeds"):
        repro(trained, "index@tsst")
    upgrade(trained)
    assert repro(trained, "train") == ["config", "index@tsst-seed2", "train@tsst-seed2"]
    assert weights("tsst") != weights("tsst-seed2")

    # A run does not depend on its system's other seeds, or on the workspace's.
    change_settings(trained, {"systems.tsst.seeds": [1, 3, 2], "seed": 5})
    upgrade(trained)
    assert stale_training(trained) == {"index@pto", "train@pto", "index@tsst-seed3", "train@tsst-seed3"}

    # Without `seeds` again, only what was trained under another seed is stale.
    change_settings(trained, {"systems": {"tsst": TSST, "tsst-seed2": dict(TSST)}, "seed": 2})
    params = upgrade(trained)
    assert stale_training(trained) == {"index@tsst", "train@tsst"}
    for stage in (index, train):  # outside DVC, which would pretrain again under this seed
        stage.run(params, "tsst")
    assert weights("tsst") == weights("tsst-seed2")

    change_settings(trained, {"systems": {"tsst": TSST | {"seeds": [1, 2], "k": 2}}})
    upgrade(trained)
    assert {"index@tsst-seed2", "train@tsst-seed2"} <= stale_training(trained)


def test_a_variant_is_decoded_for_each_seed_and_a_name_stands_for_them_all(trained):
    change_settings(trained, {"systems.tsst.seeds": [3, 0]})
    plan = make_plan(with_every_seed(["wide"], upgrade(trained)))
    assert {stage for stage in plan.stale if stage.startswith("evaluate-variant")} == {
        "evaluate-variant@wide",
        "evaluate-variant@wide-seed0",
    }
    needed = {stage for stage in plan.waits_for("evaluate-variant@wide-seed0") if stage.startswith("train@")}
    assert needed == {"train@tsst-seed0"}
    assert {"evaluate@tsst-seed0", "evaluate-variant@wide-seed0"} <= set(plan.needs("report"))
