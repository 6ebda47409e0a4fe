"""A system with several seeds, in the real pipeline."""

import re
import subprocess

import pytest
from operating import DVC, call, change_settings, prepare
from restyle.workspace.recipes import check_recipe

from restyle.artifacts import layout
from restyle.config.params import load_params
from restyle.errors import RestyleError
from restyle.flows.plan import make_plan, with_every_seed
from restyle.tasks import index, needs, preprocess, pretrain, recipe, setup, train
from restyle.workspace.creating import create_workspace
from restyle.workspace.dvc_internals import stage_graph
from restyle.workspace.upgrading import upgrade

pytestmark = pytest.mark.slow

NETWORKS = ("forward", "backward", "classifier")
TINY = {"method": "tsst", "retriever": "random", "warm_start": {"steps": 2}, "budget": {"steps": 0}}


@pytest.fixture
def root(tmp_path, monkeypatch):
    create_workspace(tmp_path, benchmark="sample", preset="quick")
    changes = {"systems": {"own": TINY}, "variants": {"wide": {"system": "own", "beam": 3}}}
    budgets = {f"presets.quick.pretrain.{name}.budget.steps": 2 for name in NETWORKS}
    change_settings(tmp_path, changes | budgets | {"data.train_limit": 200})
    monkeypatch.chdir(tmp_path)
    prepare(tmp_path)
    return tmp_path


def train_in_this_process():
    params = load_params()
    index.run(params, "own")
    train.run(params, "own")


def weights(run):
    return (layout.WEIGHTS / run / "tsst.safetensors").read_bytes()


def stale_training():
    with stage_graph() as (graph, has_changed):
        return {stage for stage in graph if stage.startswith(("index@", "train@")) and has_changed(stage)}


def test_a_new_seed_trains_only_itself_and_as_it_would_alone(root):
    # Outside DVC, which would load torch for each stage.
    params = load_params()
    setup.run(params)
    preprocess.run(params)
    for name in NETWORKS:
        pretrain.run(params, name)
    needs.run(params, "tsst")
    train_in_this_process()
    call(root, *DVC, "commit", "--force", "--with-deps", "train@own")

    change_settings(root, {"systems.own.seeds": [1, 2]})
    refused = subprocess.run([*DVC, "repro", "--single-item", "index@own"], capture_output=True, text=True)
    assert "dvc.yaml was written for other seeds" in refused.stderr
    upgrade(root)
    ran = re.findall(r"Running stage '(\w+@.*)'", call(root, *DVC, "repro", "train"))
    assert sorted(ran) == ["index@own-seed2", "recipe@own", "recipe@own-seed2", "train@own-seed2"]
    assert weights("own") != weights("own-seed2")

    # Without `seeds` again, only what was trained under another seed is stale.
    change_settings(root, {"systems": {"own": TINY, "own-seed2": dict(TINY)}, "seed": 2})
    upgrade(root)
    assert stale_training() == {"index@own", "train@own"}
    train_in_this_process()
    assert weights("own") == weights("own-seed2")


def test_a_variant_is_decoded_for_each_seed_and_a_name_stands_for_them_all(root):
    change_settings(root, {"systems.own.seeds": [3, 0]})
    plan = make_plan(with_every_seed(["wide"], upgrade(root)))
    assert {stage for stage in plan.stale if stage.startswith("evaluate-variant")} == {
        "evaluate-variant@wide",
        "evaluate-variant@wide-seed0",
    }
    trained = {stage for stage in plan.waits_for("evaluate-variant@wide-seed0") if stage.startswith("train@")}
    assert trained == {"train@own-seed0"}
    assert {"evaluate@own-seed0", "evaluate-variant@wide-seed0"} <= set(plan.needs("report"))


def test_a_recipe_changes_with_its_runs_settings_and_with_no_other_seed(root):
    change_settings(root, {"systems.own.seeds": [1, 2]})
    recipe.run(load_params(), "own-seed2")
    change_settings(root, {"systems.own.seeds": [7, 3, 2], "seed": 5})
    check_recipe(load_params(), "own-seed2")
    change_settings(root, {"systems.own.k": 2})
    with pytest.raises(RestyleError, match="does not have today's settings of own-seed2"):
        check_recipe(load_params(), "own-seed2")
