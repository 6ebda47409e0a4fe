"""`params.yaml` of format 1, as each release wrote it, and of format 2. Never write `params-2.yaml` again."""

from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from restyle.artifacts.layout import PACKAGE
from restyle.config.migration import migrated
from restyle.config.params import checked, load_params
from restyle.config.presets import leaves, merged, nested
from restyle.config.yaml_reading import parse_yaml

HERE = Path(__file__).parent
FIRST, SECOND = STOCK = [parse_yaml(file.read_bytes()) for file in sorted(PACKAGE.glob("config/format_1/*"))]
STORED = sorted(HERE.glob("format-*/params.yaml"))


def with_value(values, key, value):
    return merged(values, nested([(tuple(key.split(".")), value)]))


@pytest.mark.parametrize("stock", STOCK, ids=["793c6a4", "d841354"])
def test_an_untouched_file_keeps_no_default(stock):
    new = migrated(stock)
    assert new.keys() <= {"format", "preset", "data", "systems", "variants", "external"}
    assert checked(new).systems.keys() == stock["systems"].keys()


@pytest.mark.parametrize("preset", ["quick", "standard", "paper"])
def test_the_last_releases_values_are_still_in_force(preset):
    methods = {method: {"method": method} for method in ("graft", "pto", "tsst", "recast", "splice")}
    params = checked(migrated(SECOND | {"preset": preset, "systems": methods}))
    for method in methods:
        training = dict(leaves(params.training_of(method).model_dump(mode="json")))
        assert dict(leaves(SECOND["presets"][preset][method])).items() <= training.items()


@given(st.data())
def test_any_number_that_the_user_changed_is_kept(data):
    stock = data.draw(st.sampled_from(STOCK))
    retired = {"format", "bolted_on", "repeated", "company"}
    numbers = [key for key, value in leaves(stock) if type(value) in (int, float) and key[-1] not in retired]
    changes = dict.fromkeys(data.draw(st.lists(st.sampled_from(numbers), min_size=1, max_size=30)), 12345)
    old = merged(stock, nested(changes.items()))
    assert dict(leaves(migrated(old))) == dict(leaves(migrated(stock))) | changes


def test_a_value_of_the_first_release_is_a_choice_only_in_a_file_of_the_second():
    first, second = dict(leaves(FIRST)), dict(leaves(SECOND))
    improved = [key for key in first if second.get(key, first[key]) != first[key] and key[0] == "decoding"]
    assert improved
    for key in improved:
        assert key not in dict(leaves(migrated(FIRST)))
        assert dict(leaves(migrated(with_value(SECOND, ".".join(key), first[key]))))[key] == first[key]


def test_an_operator_that_was_left_out_is_still_not_sampled():
    old = yaml.safe_load(yaml.safe_dump(SECOND))
    del old["presets"]["quick"]["pto"]["mix"]["IF"]
    assert checked(migrated(old)).training_of("pto").mix["IF"] == 0


@pytest.mark.parametrize("file", STORED, ids=lambda file: file.parent.name)
def test_a_stored_workspaces_decisions_open(file):
    old, params = parse_yaml(file.read_bytes()), load_params(file)
    assert (params.preset, params.seed, params.release.system) == (
        old["preset"],
        old["seed"],
        old["release"]["system"],
    )
    for name, system in old["systems"].items():
        written = dict(leaves({key: value for key, value in system.items() if key != "method"}))
        assert written.items() <= dict(leaves(params.training_of(name).model_dump(mode="json"))).items()


def test_a_file_of_format_2_opens_whole():
    params = load_params(HERE / "params-2.yaml")
    written = dict(leaves(parse_yaml((HERE / "params-2.yaml").read_bytes())))
    read = dict(leaves(params.model_dump(mode="json")))
    assert {key: read[key] for key in written if written[key] != {}} == {
        key: value for key, value in written.items() if value != {}
    }
    assert params.runs_of("tsst") == {"tsst": 1, "tsst-seed2": 2}
    assert (params.training_of("tsst").k, params.training_of("pto").hidden) == (3, 24)
    assert (params.decoding_of("pto").p_stop, params.decoding_of("graft-fast").beam) == (0.5, 2)
