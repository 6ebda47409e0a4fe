"""A stage reruns when its settings or the code that it imports change, and only then."""

import gc
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml
from operating import ROOT, change_settings

from restyle.artifacts import layout
from restyle.config.params import load_params, load_resolved
from restyle.method import METHODS
from restyle.tasks import config
from restyle.workspace import dependencies
from restyle.workspace.pipeline import Extras, pipeline_text

SYSTEMS = {method: {"method": method} for method in METHODS}
TRAINING = {f"training.{method}" for method in METHODS}
REWRITING = {f"rewriting.{name}" for name in (*METHODS, "graft-fast")}


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    ignored = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(layout.PACKAGE, tmp_path_factory.mktemp("site") / "restyle", ignore=ignored)


@pytest.fixture
def resolved(package, tmp_path, monkeypatch):
    """Runs the stage `config` on a copy of the package, and gives its values by the keys that stages name."""
    monkeypatch.setattr(dependencies, "PACKAGE", package)
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / layout.PARAMS, tmp_path)
    change_settings(tmp_path, {"systems": SYSTEMS})

    def resolve():
        config.run(load_params())
        values = yaml.load(layout.RESOLVED.read_text(), yaml.CSafeLoader)
        sections = ("code", "training", "rewriting", "pretrain", "judges")
        return {f"{name}.{key}": value for name in sections for key, value in values[name].items()}

    return resolve


def changed(before, after):
    return {key for key in before if before[key] != after[key]}


@pytest.mark.parametrize(
    ("file", "keys"),
    [
        ("models/pto/decode.py", {"rewriting.pto"}),
        ("models/tsst/search.py", {"rewriting.tsst"}),
        ("models/graft/decode.py", {"rewriting.graft", "rewriting.graft-fast"}),
        ("models/recast/decode.py", {"rewriting.recast", "rewriting.cascade"}),
        ("rewriting/rerank.py", {*REWRITING, "code.offers", "code.teacher"}),
        ("models/tsst/losses.py", {"training.tsst"}),
        ("models/pto/rewards.py", {"training.pto"}),
        ("tasks/report/contents.py", {"code.report"}),
        ("tasks/report/queries/leaderboard.sql", {"code.report"}),
        ("tasks/report/templates/index.html", {"code.report"}),
        ("metrics/bootstrap.py", {"code.report"}),
        ("server/app.py", set()),
        ("cli/transfer.py", set()),
    ],
)
def test_an_edit_reaches_only_the_stages_that_import_it(package, resolved, file, keys):
    before, text = resolved(), (package / file).read_text()
    try:
        (package / file).write_text(f"{text}\n")
        assert changed(before, resolved()) == keys
    finally:
        (package / file).write_text(text)


@pytest.mark.parametrize(
    ("file", "stages"),
    [
        ("nn/loop.py", ["pretrain", "checker", "judges", "train"]),
        ("text/languages/english.py", ["preprocess", "transfer", "evaluate"]),
        ("runtime/pretrained.toml", ["checker", "judges", "evaluate"]),
        ("distillation/examples.toml", ["prompts"]),
        ("corpora/pins.toml", ["preprocess", "external"]),
    ],
)
def test_shared_code_and_the_files_that_it_reads_reach_their_stages(file, stages):
    assert [stage for stage in stages if file not in dependencies.code_files(f"tasks.{stage}")] == []


@pytest.mark.parametrize(
    ("changes", "keys"),
    [
        ({"decoding.pto.p_stop": 0.5}, {"rewriting.pto"}),
        ({"variants.graft-fast.beam": 3}, {"rewriting.graft-fast"}),
        ({"presets.quick.tsst.k": 3}, {"training.tsst"}),
        ({"systems.pto.hidden": 32}, {"training.pto"}),
        ({"presets.quick.pretrain.stop.hidden": 8}, {"pretrain.stop"}),
        ({"seed": 2}, TRAINING),
        ({"systems.pto.seeds": [1, 2]}, set()),
        ({"presets.standard.tsst.k": 3, "presets.quick.pto.hidden": 64, "release.keep": 9}, set()),
    ],
)
def test_so_does_a_setting(resolved, tmp_path, changes, keys):
    before = resolved()
    change_settings(tmp_path, changes)
    assert changed(before, resolved()) == keys
    assert load_resolved() == load_params()


@pytest.mark.parametrize("small_start", [False, True])
def test_every_stage_names_the_hash_of_its_own_code(resolved, small_start):
    known = resolved()
    stages = yaml.safe_load(pipeline_text(METHODS, Extras(small_start=small_start)))["stages"]
    del stages["setup"], stages["config"]
    for stage in (stage.get("do", stage) for stage in stages.values()):
        task, [files] = stage["cmd"].split()[3], stage["params"]
        by_system = {"index": "training.${key}", "train": "training.${key}", "transfer": "rewriting.${key}"}
        key = by_system.get(task, f"code.{task}")
        assert key in files[layout.RESOLVED.as_posix()]
        assert key.replace("${key}", "pto") in known


def test_the_checkout_has_the_pipeline_that_a_workspace_gets():
    methods = load_params(ROOT / "params.yaml").methods
    assert (ROOT / "dvc.yaml").read_text() == pipeline_text(methods), "`restyle doctor` renews it"


def test_stages_that_start_together_can_hash_their_code(tmp_path):
    def let_other_threads_run(*_):  # as any finaliser may, in the middle of a parse
        time.sleep(1e-4)

    modules = []
    for number in range(8):
        (tmp_path / f"plugin{number}.py").write_text("x = f([g(1)])\n" * 200)
        modules.append(dependencies.PluginModule(*[f"plugin{number}"] * 2, tmp_path / f"plugin{number}.py"))
    thresholds = gc.get_threshold()
    gc.set_threshold(300, 10**6, 10**6)
    gc.callbacks.append(let_other_threads_run)
    try:
        with ThreadPoolExecutor(4) as pool:
            together = list(pool.map(dependencies.code_hash, modules))
    finally:
        gc.callbacks.remove(let_other_threads_run)
        gc.set_threshold(*thresholds)
    assert together == list(map(dependencies.code_hash, modules))
