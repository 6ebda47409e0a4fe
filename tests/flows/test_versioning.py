"""docs/versioning.md, followed from end to end with its own commands."""

import json
import re
import shutil

import pytest
from operating import DVC, RESTYLE, ROOT, call, change_settings, prepare, repro, restyle
from small_judges import BERT, small_judges

from restyle.artifacts.parquet import read_table
from restyle.artifacts.schemas.scores import SCORES
from restyle.flows.pipeline import locked_workspace
from restyle.rewriting.folder import read_lineage, read_manifest
from restyle.workspace.repository import commit_results

pytestmark = pytest.mark.slow

BLOCKS = re.findall(r"```bash\n(.*?)```", (ROOT / "docs/versioning.md").read_text(), re.DOTALL)
IDENTITY = {
    f"GIT_{role}_{key}": value
    for role in ("AUTHOR", "COMMITTER")
    for key, value in (("NAME", "tester"), ("EMAIL", "tester@localhost"))
}


def follow(folder, start, **variables):
    [block] = [block for block in BLOCKS if block.startswith(start)]
    return call(folder, "bash", "-ec", block, env=IDENTITY | {k: str(v) for k, v in variables.items()})


def metrics(root):
    return json.loads((root / "reports/metrics.json").read_text())


@pytest.fixture
def pushed(trained, tmp_path, tmp_path_factory):
    """A workspace with one system that has run to its report, and has been committed and pushed."""
    only_pto = {"systems": {"pto": {"method": "pto"}}, "variants": {}, "release.system": "pto"}
    change_settings(trained, only_pto | small_judges(tmp_path_factory) | {"report.resamples": 100})
    change_settings(trained, {"presets.quick.judges.style.budget.steps": 2})
    prepare(trained)
    repro(trained)
    follow(trained, "dvc remote add", REMOTE=tmp_path / "remote")
    follow(trained, "restyle run")
    return trained


def clone(origin, folder):
    folder.mkdir(parents=True)
    follow(folder, "git clone", REPOSITORY=origin)
    return folder / "workspace"


def test_results_are_pushed_pulled_compared_and_made_again(pushed, tmp_path, prefect_url):
    """One test, since each part needs the same trained workspace and changes it."""
    table = pushed.parent / "rows.csv"
    sentence = table.read_text().splitlines()[1].rpartition(",")[0].strip('"')
    hidden = table.rename(table.with_name("on another machine"))
    pull_change_a_setting_and_compare(pushed, tmp_path)
    hidden.rename(table)
    model = retrain_and_push(pushed, tmp_path)
    add_a_model_and_pull_its_rewrites(pushed, model, tmp_path)
    assert sentence not in call(pushed, "git", "log", "--patch", "--text")
    table.unlink()
    make_again(pushed, model, tmp_path)


def pull_change_a_setting_and_compare(pushed, tmp_path):
    assert call(pushed, "git", "status", "--porcelain") == ""
    root = clone(pushed, tmp_path / "elsewhere")
    page, before = (pushed / "reports/index.html").read_text(), metrics(pushed)
    assert (root / "reports/index.html").read_text() == page
    assert "preprocess" in call(root, *DVC, "status")
    assert re.fullmatch(
        r"error: data/raw/rows.csv links to .* which is gone.*\n", restyle(root, "run").stderr
    )

    said = follow(root, "dvc exp run")
    assert "Running stage 'transfer@pto'" in said and "Running stage 'train@pto'" not in said
    after = metrics(root)
    assert after["pto"]["self_bleu"] != before["pto"]["self_bleu"] and after["copy"] == before["copy"]
    compared = follow(root, "dvc metrics diff")
    old, new = before["pto"]["self_bleu"], after["pto"]["self_bleu"]
    assert re.search(rf"pto.self_bleu +{old} +{new} ", compared)
    assert "train-pto" in (root / "dvc_plots/index.html").read_text()
    assert (metrics(root), (root / "reports/index.html").read_text()) == (before, page)

    change_settings(root, {"decoding.pto.p_stop": 0.123})
    call(root, *RESTYLE, "report")
    assert "pto" not in metrics(root) and metrics(root)["copy"] == before["copy"]
    assert re.search(r"Left out as out of date[^<]*: pto\.", (root / "reports/index.html").read_text())


def retrain_and_push(pushed, tmp_path):
    commit = call(pushed, "git", "rev-parse", "HEAD").strip()
    with (pushed.parent / "rows.csv").open("a") as rows:
        rows.write("The soup was cold and the waiter was rude.,negative\n")
    change_settings(pushed, {"release.push": True, "systems.pto.policy.steps": 3})
    (pushed / "notes.txt").write_text("mine")
    call(pushed, "git", "add", "notes.txt")
    repro(pushed, "evaluate@pto", "evaluate-external@copy")

    assert call(pushed, *RESTYLE, "retrain").startswith("Refused: ")
    assert call(pushed, "git", "status", "--porcelain") == "A  notes.txt\n"
    assert call(pushed, "git", "log", "-1", "--format=%s") == "Retrain pto: a refusal\n"
    for report in ("releases/reports/latest", "reports"):
        assert ",refused," in (pushed / report / "tables/releases.csv").read_text()
    model = shutil.copytree(pushed / "data/models/pto", tmp_path / "model")
    record = read_lineage(model)
    assert record["commit"] == commit and re.fullmatch(r"\d+\.\d+.*", record["packages"]["torch"])
    assert re.search(
        f"Revision of {BERT},[0-9a-f]{{40}}", (pushed / "reports/tables/provenance.csv").read_text()
    )
    return model


def add_a_model_and_pull_its_rewrites(pushed, model, tmp_path):
    call(pushed, *RESTYLE, "evaluate", "--name", "again", model)
    assert "It is not known whether again has learnt" in (pushed / "reports/index.html").read_text()
    ours, again = (read_table(pushed / f"data/scores/{name}.parquet", SCORES) for name in ("pto", "again"))
    assert again == ours and metrics(pushed)["again"]["usable"] == metrics(pushed)["pto"]["usable"]

    follow(pushed, "restyle run")
    assert call(pushed, "git", "ls-files", "data/external") == "data/external/again.parquet.dvc\n"
    root, table = clone(pushed, tmp_path / "colleague"), "data/external/again.parquet"
    assert (root / table).read_bytes() == (pushed / table).read_bytes()


def make_again(pushed, model, tmp_path):
    shutil.rmtree(tmp_path / "remote/runs")  # so that nothing can be restored in place of training
    call(tmp_path, "git", "clone", "--quiet", pushed, root := tmp_path / "far/again")
    [block] = [block for block in BLOCKS if block.startswith("git checkout")]
    preparation, _, stage = block.rpartition("dvc repro ")
    call(root, "bash", "-ec", preparation, env={"MODEL": str(model)})
    assert "train@pto" in repro(root, stage.strip('"\n').replace("$SYSTEM", "pto"))
    assert read_manifest(root / "data/models/pto").checksum == read_manifest(model).checksum


def test_ratings_and_corrected_examples_go_to_dvc_as_they_last_were_and_never_to_git(built, tmp_path):
    names = ("ratings/ratings.parquet", "teacher-examples.csv")
    (built.root / "ratings").mkdir()
    (built.root / ".gitignore").write_text("/data/*\n/reports/\n/.restyle/\n")  # as an earlier release had it
    for text in ("A private draft.", "A private sentence."):
        with locked_workspace():
            for name in names:
                (built.root / name).write_text(text)
    follow(built.root, "dvc remote add", REMOTE=tmp_path / "remote")
    commit_results(built.root, "Rate")
    call(built.root, *DVC, "push")
    assert "A private" not in call(built.root, "git", "log", "--patch", "--text")
    root = clone(built.root, tmp_path / "elsewhere")
    assert [(root / name).read_text() for name in names] == ["A private sentence."] * 2
