"""A method and a metric from another package: their settings, code hashes, figures and faults."""

import json
import re
import shlex
import shutil
import sys
from dataclasses import asdict, replace
from pathlib import Path

import pytest
import yaml
from made_up_workspace import made_up_cases, write_workspace
from operating import ROOT, change_settings
from plugins import DOCUMENTED, PAGE, documented_site, write_distribution, write_files
from typer.testing import CliRunner

import restyle
from restyle.artifacts import layout
from restyle.artifacts.disk import write_json
from restyle.cli.app import app
from restyle.config.params import load_params
from restyle.config.plugins import plugin_versions
from restyle.config.sources import settings_with_sources
from restyle.errors import RestyleError
from restyle.method import method_named
from restyle.rewriting.folder import read_manifest
from restyle.runtime.plugins import installed_plugins
from restyle.sql.database import open_views
from restyle.tasks import config, metric
from restyle.tasks.report.artifacts import Artifacts
from restyle.tasks.report.build import build
from restyle.tasks.report.contents import Contents
from restyle.tasks.report.provenance import Provenance
from restyle.workspace import doctor
from restyle.workspace.upgrading import upgrade

USE, PRESETS = map(yaml.safe_load, re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL))
METHOD, METRIC = "mylab/capitals/method.py", "mylab/length.py"


@pytest.fixture(autouse=True)
def site(tmp_path, tmp_path_factory, monkeypatch):
    """Beside a workspace that uses both plugins, and graft."""
    site = shutil.copytree(documented_site(tmp_path_factory), tmp_path / "site")
    monkeypatch.syspath_prepend(site)
    (root := tmp_path / "work").mkdir()
    monkeypatch.chdir(root)
    shutil.copy(ROOT / layout.PARAMS, root)
    change_settings(root, USE | {"systems.graft": {"method": "graft"}})
    restart()
    yield site
    restart()


def restart():
    """Forget what a new process would not know."""
    installed_plugins.cache_clear()
    for name in [name for name in sys.modules if name.partition(".")[0] in ("mylab", "other")]:
        del sys.modules[name]


def edit(site, name, old, new):
    text = (site / name).read_text()
    assert old in text
    (site / name).write_text(text.replace(old, new, 1))
    restart()


def hashes():
    config.run(load_params())
    values = yaml.load(layout.RESOLVED.read_text(), yaml.CSafeLoader)
    sections = ("code", "training", "rewriting", "metric")
    return {f"{name}.{key}": value for name in sections for key, value in values[name].items()}


def test_the_page_builds_each_in_under_60_lines():
    for part in ("capitals", "length"):
        assert 0 < sum(text.count("\n") for name, text in DOCUMENTED.items() if part in name) < 60


def test_settings_come_from_the_class_the_presets_and_the_user(site):
    def shown():
        found = (line for line in settings_with_sources() if re.search(r"(capitals|^metrics)\.", line.name))
        return {name: (value, source) for name, value, source in found if not name.startswith("systems")}

    assert shown() == {
        "decoding.capitals.certainty": (5, "default, mylab/capitals/method.py"),
        "metrics.length.in_words": (False, "params.yaml"),
        "presets.quick.capitals.sentences": (1000, "default, mylab/capitals/config.py"),
    }
    change_settings(Path(), {"metrics.length": None})
    assert shown()["metrics.length.in_words"] == (True, "default, mylab/length.py")
    write_files(
        site, dict.fromkeys(("mylab/presets.yaml", "mylab/capitals/presets.yaml"), json.dumps(PRESETS))
    )
    assert shown() == {
        "decoding.capitals.certainty": (4, "default, mylab/capitals/presets.yaml"),
        "metrics.length.in_words": (False, "default, mylab/presets.yaml"),
        "presets.quick.capitals.sentences": (200, "preset quick, mylab/capitals/presets.yaml"),
    }
    assert load_params().training_of("capitals").sentences == 500
    change_settings(Path(), {"metrics": {}})
    assert load_params().metrics == {}
    change_settings(Path(), {"metrics": {"length": {"inwords": True}}})
    with pytest.raises(
        RestyleError, match=r"metrics\.length\.inwords: unknown setting; did you mean in_words"
    ):
        load_params()


def test_an_edit_reaches_only_the_stages_that_import_it(site):
    write_files(
        site,
        {"mylab/counting.py": "from . import deep\nWORDS = 'lists/words.txt'", "mylab/lists/words.txt": "a"}
        | dict.fromkeys(("mylab/deep.py", "mylab/settings.py", "mylab/unused.py"), ""),
    )
    edit(site, "mylab/capitals/train.py", "\n", "\nfrom ..counting import WORDS\n")
    edit(site, METRIC, "\n", "\nimport mylab.settings\n")
    after, training, rewriting = hashes(), {"training.capitals"}, {"rewriting.capitals"}
    for file, keys in {
        "capitals/train.py": training,
        "deep.py": training,
        "lists/words.txt": training,
        "capitals/config.py": training | rewriting,
        "capitals/decode.py": rewriting,
        "capitals/method.py": rewriting,
        "length.py": {"metric.length"},
        "settings.py": {"metric.length"},
        "unused.py": set(),
    }.items():
        before = after
        with (site / "mylab" / file).open("a") as opened:
            opened.write("\n")
        after = hashes()
        assert {key for key in after if after[key] != before[key]} == keys, file


def test_the_hashes_do_not_depend_on_where_it_is_installed(site, tmp_path, monkeypatch):
    before = hashes()
    monkeypatch.syspath_prepend(shutil.copytree(site, tmp_path / "elsewhere"))
    restart()
    assert hashes() == before
    assert sys.modules["mylab"].__file__.startswith(str(tmp_path / "elsewhere"))


def test_a_metric_may_be_a_lone_module(site):
    write_distribution(
        site, "other", "[restyle.metrics]\nsize = other:METRIC", {"other.py": DOCUMENTED[METRIC]}
    )
    change_settings(Path(), {"metrics.size": {}})
    params, before = upgrade(Path()), hashes()["metric.size"]
    assert (layout.STATE / "plugins/metric-size").readlink() == site / "other.py"
    edit(site, "other.py", "\n", "\n\n")
    assert hashes()["metric.size"] != before
    assert plugin_versions(params) == {"mylab": "1.0", "other": "2.0"}
    assert [plugin_versions(params, name) for name in ("capitals", "graft-fast")] == [{"mylab": "1.0"}, {}]


def test_the_pipeline_is_renewed_when_a_method_needs_more(site):
    upgrade(Path())
    edit(site, "mylab/capitals/config.py", "    sentences", '    needs = ("forward",)\n    sentences')
    upgrade(Path())
    stages = yaml.safe_load(layout.PIPELINE.read_text())["stages"]
    assert "data/pretrained/forward.safetensors" in stages["needs-capitals"]["deps"]


def measured(outputs):
    """Half of the 20 cases have each target."""
    systems = {"capitals": {"method": "capitals", "seeds": [1, 2]}}
    settings = {"systems": systems, "external": {"theirs": {"kind": "added"}}, "metrics": {"length": {}}}
    params = write_workspace(
        Path.cwd(), made_up_cases(20), outputs=outputs, report={"resamples": 200}, **settings
    )
    for name in (*params.runs, "theirs", None):
        metric.run(params, "length", name)
    return params


def test_a_metric_has_its_column_with_intervals_and_only_for_what_made_it(site, capsys):
    edit(site, METRIC, "case.source))", "case.source)) if text else None")
    # Every source has nine words, and every reference ten.
    lengths = {"capitals": [9, 18] * 10, "capitals-seed2": [18] * 20, "theirs": [0, 9] * 10}
    params = measured({name: ["word " * n for n in words] for name, words in lengths.items()})

    def figures(direction=0):
        sql = "SELECT system, value, low, high, is_best FROM estimates WHERE measure = 'metric_length'"
        return {row[0]: row[1:] for row in views.sql(f"{sql} AND direction = {direction}").fetchall()}

    views = open_views(params, ())
    value, low, high, is_best = figures()["capitals"]
    assert 1.5 < low < value == 1.75 < high < 2 and not is_best
    assert figures()["theirs"] == (1, 1, 1, True)
    assert figures()["human"][0] == pytest.approx(10 / 9)
    assert (figures(1)["capitals"][0], figures(2)["capitals"][0]) == (1.5, 2) and "theirs" not in figures(1)
    queries = re.findall(r'^restyle query (".*)', PAGE, re.MULTILINE)
    means, rows = (views.sql(shlex.split(sql)[0]).fetchall() for sql in queries)
    assert len(means) == 3 and len(rows) == 80
    assert all(value == (len(output.split()) / 9 or None) for _, output, value in rows)
    build(params)
    assert json.loads((layout.REPORTS / "metrics.json").read_text())["capitals"]["metric_length"] == 1.75
    assert capsys.readouterr().err == ""

    # One seed's rewrites change, and then the metric's settings.
    settings = yaml.safe_load(layout.PARAMS.read_text())
    outputs = {"capitals": ["word " * n for n in lengths["capitals"]], "theirs": ["", "word " * 9] * 10}
    views = open_views(write_workspace(Path.cwd(), made_up_cases(20), outputs=outputs, **settings), ())
    assert figures().keys() == {"theirs", "human"}
    gap = "The metric length is missing or out of date for capitals:"
    assert gap in capsys.readouterr().err
    artifacts = Artifacts(load_params())
    assert gap in Contents(artifacts, Provenance(load_params())).boards[0].measures.caption
    change_settings(Path(), {"metrics.length.in_words": False})
    views = open_views(load_params(), ())
    assert figures() == {} and views.sql("FROM metrics").fetchall() == []


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("[1]", "must give a number for each of 20 rewrites, and gave 1"),
        ("0.5", "must give a number for each of 20 rewrites, and gave 0"),
        ("texts", "gave something other than a number or None"),
        ("[1e999] * 20", "gave an infinite number"),
    ],
)
def test_a_metric_must_give_numbers(site, given, message):
    edit(site, METRIC, "    split =", f"    return {given}\n    split =")
    with pytest.raises(RestyleError, match=f"the metric length of mylab 1.0 {message}"):
        measured({})


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (METHOD, "\n", "\nimport absent\n", r"cannot be imported: .*'absent', at .*method\.py:2$"),
        (METHOD, "\n", "\nraise SystemExit('no\\nGPU')\n", "cannot be imported: SystemExit: no GPU"),
        (METRIC, "def ", "fed ", r"cannot be imported: SyntaxError: .*length\.py, line 9"),
        (METRIC, "METRIC =", "OTHER =", "cannot be imported: AttributeError"),
        (METRIC, "METRIC =", "METRIC = score; _ =", "which is not a restyle.metrics.custom.Metric"),
        (METRIC, "score, Config", "score, dict", "needs a subclass of restyle.settings.Settings"),
        (METHOD, '"capitals"', '"graft"', "calls itself 'graft'"),
        (METHOD, "Config, Decoding", "Decoding, Config", "needs a subclass of restyle.settings.MethodConfig"),
        (
            "mylab/capitals/config.py",
            "    sent",
            "    needs = 'forward'\n    sent",
            "must be a tuple of some of",
        ),
        ("mylab/capitals/presets.yaml", "", "a: [", "not valid YAML"),
        ("mylab/presets.yaml", "", "defaults: {checker: {hidden: 1}}", "only mappings named training"),
    ],
)
def test_a_broken_plugin_gets_one_line_and_stops_only_its_users(site, file, old, new, message):
    (site / file).touch()
    edit(site, file, old, new)
    with pytest.raises(RestyleError, match=rf"^the \w+ \w+ of mylab 1\.0 .*{message}") as caught:
        load_params()
    assert "\n" not in str(caught.value)
    change_settings(Path(), {"systems": {"graft": {"method": "graft"}}, "metrics": {}})
    restart()
    upgrade(Path())
    assert CliRunner().invoke(app, ["config"]).exit_code == 0 and "mylab" not in sys.modules


def test_a_fault_in_training_code_shows_when_it_is_used(site):
    edit(site, "mylab/capitals/train.py", "def train", "fed train")
    edit(site, "mylab/capitals/decode.py", "def load", "def read")
    assert "training.capitals" in hashes()
    with pytest.raises(RestyleError, match=r"mylab 1\.0 cannot be imported: SyntaxError"):
        method_named("capitals").train(*[None] * 6)
    with pytest.raises(RestyleError, match=r"has no function `load` in mylab\.capitals\.decode"):
        method_named("capitals").load(*[None] * 3)


def test_clashing_names_and_damaged_metadata(site, capsys):
    entries = "[restyle.methods]\ngraft = other:A\nMy-Way = other:B\n[restyle.metrics]\nlength = other:C"
    write_distribution(site, "other", entries, {"other.py": "raise ValueError"})
    write_distribution(site, "damaged", "[restyle.methods]\nno entry", {})
    with pytest.raises(RestyleError, match="mylab and other each have a metric named length"):
        load_params()
    change_settings(Path(), {"metrics": {}})
    assert upgrade(Path()).methods == {"capitals", "graft"}
    assert "the method graft of other 2.0 is ignored" in capsys.readouterr().err
    assert method_named("graft").package == "restyle.models.graft"
    found = {finding.subject: finding for finding in doctor._plugins()}
    assert found.pop("method capitals") == ("ok", "method capitals", "mylab 1.0")
    assert [finding.level for finding in found.values()] == ["note"] * 3
    assert "needs a name of lower-case letters" in found["method My-Way"].text


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"systems.mine": {"method": "gone"}}, "tsst, capitals, not 'gone'. If that is a plugin's method"),
        ({"metrics.gone": {}}, "metrics.gone: no installed package has this metric; the installed .* length"),
        ({"metrics": ["length"]}, "metrics: Input should be a valid dictionary"),
        ({"metrics.length": 3}, "metrics.length: Input should be a valid dictionary"),
        ({"preset": "faithful"}, "the faithful preset has no settings for capitals"),
    ],
)
def test_a_wrong_setting_is_named(changes, message):
    change_settings(Path(), changes)
    with pytest.raises(RestyleError, match=message):
        load_params()


@pytest.mark.parametrize(
    "name", ["gone", "mylab.capitals", "mylab.capitals.method:METHOD", "../other", ["a"]]
)
def test_a_model_folder_cannot_name_code(name, tmp_path):
    folder = shutil.copytree(ROOT / "tests/compatibility/export-2", tmp_path / "model")
    manifest = replace(read_manifest(folder), method=name)
    write_json(folder / "model.json", {"format": 2, **asdict(manifest), "checksum": manifest.checksum})
    with pytest.raises(RestyleError, match=re.escape(f"has the method {name!r}, which is not installed")):
        restyle.load(folder)
    assert "mylab" not in sys.modules
