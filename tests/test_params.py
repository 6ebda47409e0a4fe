import re
from pathlib import Path

import pytest
import yaml

from restyle import RestyleError
from restyle.workspace.params import load_params

SHIPPED = Path(__file__).parents[1] / "params.yaml"


def changed(tmp_path, place, value):
    raw = section = yaml.safe_load(SHIPPED.read_bytes())
    *parents, key = place.split(".")
    for parent in parents:
        section = section[parent]
    section[key] = value
    path = tmp_path / "params.yaml"
    path.write_text(yaml.safe_dump(raw, sort_keys=False))
    return load_params(path)


@pytest.mark.parametrize("preset", ["quick", "standard", "paper"])
def test_every_preset_is_complete(tmp_path, preset):
    params = changed(tmp_path, "preset", preset)
    assert params.pretrain.forward.hidden == params.presets[preset]["pretrain"]["forward"]["hidden"]


def test_a_system_overrides_one_nested_setting_and_keeps_the_rest(tmp_path):
    params = changed(tmp_path, "systems.short", {"method": "graft", "editor": {"steps": 7}})
    short, full = params.training_of("short"), params.training_of("graft")
    assert (short.editor.steps, short.editor.batch, short.score) == (7, full.editor.batch, full.score)


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        ("preset", "fast", "preset: must be one of quick, standard, paper, not 'fast'"),
        ("sed", 1, "sed: unknown setting; did you mean seed?"),
        ("threads", 0, "threads: Input should be greater than 0 (got 0)"),
        ("device", "gpu", "device: must be auto, cpu"),
        ("format", 99, "needs a newer restyle"),
        ("decoding.pto.pstop", 0.5, "decoding.pto.pstop: unknown setting; did you mean p_stop?"),
        ("systems.mine", {"method": "gpt"}, "systems.mine.method: must be one of"),
        ("systems.mine", {"method": "graft", "round": 1}, "systems.mine.round: unknown setting"),
        ("systems.a/b", {"method": "graft"}, "a name may have only"),
        ("systems.Copy", {"method": "graft"}, "used twice"),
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


@pytest.mark.parametrize("page", sorted((SHIPPED.parent / "docs").glob("*.md")), ids=lambda page: page.name)
def test_the_settings_in_the_docs_are_valid(tmp_path, page):
    raw = yaml.safe_load(SHIPPED.read_bytes())
    for block in re.findall(r"```yaml\n(.*?)```", page.read_text(), re.DOTALL):
        for section, lines in yaml.safe_load(block).items():
            raw[section] |= lines
    (tmp_path / "params.yaml").write_text(yaml.safe_dump(raw))
    assert set(load_params(tmp_path / "params.yaml").systems) == set(raw["systems"])
