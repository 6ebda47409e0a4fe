import re
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

from restyle import RestyleError
from restyle.artifacts.layout import PACKAGE
from restyle.cli.app import app
from restyle.config.params import checked, load_params
from restyle.config.presets import PRESETS, leaves, merged, nested
from restyle.config.sources import settings_with_sources
from restyle.method import METHODS

SHIPPED = Path(__file__).parents[1] / "params.yaml"


def changed(tmp_path, place, value):
    raw = section = yaml.safe_load(SHIPPED.read_bytes())
    *parents, key = place.split(".")
    for parent in parents:
        section = section.setdefault(parent, {})
    section[key] = value
    path = tmp_path / "params.yaml"
    path.write_text(yaml.safe_dump(raw, sort_keys=False))
    return load_params(path)


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_is_complete(preset, language):
    methods = ("pto", "tsst") if preset == "faithful" else set(METHODS) - {"cascade", "checkpoint"}
    systems = {method: {"method": method} for method in methods}
    params = checked({"format": 2, "preset": preset, "data": {"language": language}, "systems": systems})
    assert params.methods == set(methods)


@pytest.mark.parametrize(
    "file",
    sorted(PACKAGE.glob("*/presets.yaml")) + sorted(PACKAGE.glob("models/*/presets.yaml")),
    ids=lambda file: file.parent.name,
)
def test_a_preset_holds_only_its_differences(file):
    entries = yaml.safe_load(file.read_bytes())
    defaults = dict(leaves(entries.pop("defaults")))
    for name in entries.keys() & set(PRESETS):
        assert [
            key for key, value in leaves(entries[name]) if key in defaults and defaults[key] == value
        ] == []


def test_each_layer_overrides_the_one_before_and_is_named_as_the_source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    raw = yaml.safe_load(SHIPPED.read_bytes())
    raw |= {"data": {"language": "ru"}, "decoding": {"pto": {"p_stop": 0.25}}}
    Path("params.yaml").write_text(yaml.safe_dump(raw))
    found = {name: (value, source) for name, value, source in settings_with_sources()}
    assert found["seed"] == (1, "default, config/params.py")
    assert found["decoding.pto.eta"][1] == "default, models/pto/presets.yaml"
    assert found["presets.quick.pto.hidden"][1] == "preset quick, models/pto/presets.yaml"
    assert found["presets.quick.checker.vectors"][1] == "language ru, quality/presets.yaml"
    assert found["decoding.pto.p_stop"] == (0.25, "params.yaml")
    assert not [name for name in found if ".recast." in name]
    # What it prints can be put back, and then means the same.
    printed = nested((tuple(name.split(".")), value) for name, (value, _) in found.items())
    assert checked(printed).training_of("tsst") == checked(raw).training_of("tsst")


def test_the_config_command_narrows_by_a_whole_key(monkeypatch):
    monkeypatch.chdir(SHIPPED.parent)
    (line,) = CliRunner().invoke(app, ["config", "p_stop"]).stdout.splitlines()
    assert line.split() == ["decoding.pto.p_stop:", "0.9", "#", "default,", "models/pto/presets.yaml"]
    assert "no setting in use has 'p_sto'" in str(CliRunner().invoke(app, ["config", "p_sto"]).exception)


def test_a_system_overrides_one_nested_setting_and_keeps_the_rest(tmp_path):
    params = changed(tmp_path, "systems.short", {"method": "graft", "editor": {"steps": 7}})
    short, full = params.training_of("short"), params.training_of("graft")
    assert (short.editor.steps, short.editor.batch, short.score) == (7, full.editor.batch, full.score)


def test_each_seed_of_a_system_and_of_its_variants_is_a_run(tmp_path):
    params = changed(tmp_path, "systems.graft", {"method": "graft", "rounds": 7, "seeds": [5, 0, 12]})
    assert params.runs_of("graft") == {"graft": 5, "graft-seed0": 0, "graft-seed12": 12}
    assert params.runs_of("pto") == {"pto": 1}
    assert (params.method_of("graft-seed0"), params.training_of("graft-seed0").rounds) == ("graft", 7)
    assert params.decoding_of("graft-seed0") == params.decoding_of("graft")
    run = "graft-fast-seed12"
    assert (params.system_of(run), params.seed_of(run), params.decoding_of(run).beam) == (
        "graft-seed12",
        12,
        2,
    )
    for unlisted in ("graft-seed5", "graft-seed3", "pto-seed1"):
        with pytest.raises(RestyleError, match=f"not '{unlisted}'"):
            params.training_of(unlisted)


@pytest.mark.parametrize(
    ("section", "name", "entry"),
    [
        ("systems", "Graft-Seed2", {"method": "pto"}),
        ("variants", "graft-seed2", {"system": "pto"}),
        ("external", "graft-fast-seed2", {"kind": "copy"}),
    ],
)
def test_the_name_of_a_further_seed_is_taken(section, name, entry):
    raw = yaml.safe_load(SHIPPED.read_bytes())
    raw[section][name] = entry
    assert checked(raw).owner_of(name) == name
    raw["systems"]["graft"]["seeds"] = [1, 2]
    with pytest.raises(RestyleError, match=f"systems.graft.seeds: seed 2 of .* so {name} needs another name"):
        checked(raw)


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        ("preset", "fast", "preset: must be one of quick, standard, faithful, paper, not 'fast'"),
        ("sed", 1, "sed: unknown setting; did you mean seed?"),
        ("threads", 0, "threads: Input should be greater than 0 (got 0)"),
        ("device", "gpu", "device: must be auto, cpu"),
        ("format", 99, "needs a newer restyle"),
        ("decoding.pto.pstop", 0.5, "decoding.pto.pstop: unknown setting; did you mean p_stop?"),
        ("systems.mine", {"method": "gpt"}, "systems.mine.method: must be one of"),
        ("systems.mine", {"method": "graft", "round": 1}, "systems.mine.round: unknown setting"),
        ("systems.a/b", {"method": "graft"}, "a name may have only"),
        ("systems.Copy", {"method": "graft"}, "used twice"),
        ("systems.pto.seeds", [], "systems.pto.seeds: list at least one seed"),
        ("systems.pto.seeds", [1, 2, 1], "systems.pto.seeds: a seed may be listed only once"),
        ("systems.pto.seeds", [1, -2], "systems.pto.seeds.1: Input should be greater than or equal to 0"),
        ("systems.pto.seeds", [True], "systems.pto.seeds.0: Input should be a valid integer"),
        ("systems.pto.seeds", 3, "systems.pto.seeds: Input should be a valid list"),
        (
            "systems.both",
            {"method": "cascade", "systems": ["pto", "tsst"], "seeds": [1, 2]},
            "trains nothing",
        ),
        ("variants.mine", {"system": "gone"}, "variants.mine.system: must be one of"),
        (
            "presets.quick.pretrain.stop.unknown",
            2,
            "presets.quick.pretrain.stop.unknown: Input should be less",
        ),
    ],
)
def test_a_wrong_setting_is_named_in_one_line(tmp_path, place, value, message):
    with pytest.raises(RestyleError) as caught:
        changed(tmp_path, place, value)
    assert message in str(caught.value)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(("text", "message"), [("seed: [1", "not valid YAML"), ("", "the file")])
def test_a_broken_file_is_named(tmp_path, text, message):
    (tmp_path / "params.yaml").write_text(text)
    with pytest.raises(RestyleError, match=message):
        load_params(tmp_path / "params.yaml")


# The settings in extending.md need its plugins, so test_plugins.py checks those.
PAGES = [page for page in sorted((SHIPPED.parent / "docs").glob("*.md")) if page.name != "extending.md"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_settings_in_the_docs_are_valid(tmp_path, page):
    raw = yaml.safe_load(SHIPPED.read_bytes())
    # A block of another file starts with that file's name.
    for block in re.findall(r"```yaml\n(?!# \S+\.yaml\n)(.*?)```", page.read_text(), re.DOTALL):
        raw = merged(raw, yaml.safe_load(block))
    (tmp_path / "params.yaml").write_text(yaml.safe_dump(raw))
    assert set(load_params(tmp_path / "params.yaml").systems) == set(raw["systems"])
