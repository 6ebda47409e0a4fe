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
OF_ITS_TRAINING = {"rounds": 3, "sentences": 9, "revision": {"steps": 9}, "critic": {"budget": {"steps": 9}}}
OF_ITS_DECODING = {"margin": 3.0, "style": 2.0, "steer": 0.1}
OF_THE_OLD_RECAST = OF_ITS_TRAINING | OF_ITS_DECODING


def with_value(values, key, value):
    return merged(values, nested([(tuple(key.split(".")), value)]))


@pytest.mark.parametrize("stock", STOCK, ids=["793c6a4", "d841354"])
def test_an_untouched_file_keeps_no_default(stock):
    new = migrated(stock)
    assert new.keys() <= {"format", "preset", "data", "systems", "variants", "external"}
    assert checked(new).systems.keys() == stock["systems"].keys()


@pytest.mark.parametrize("preset", ["quick", "standard", "paper"])
def test_the_last_releases_values_are_still_in_force(preset):
    """But for recast's, which were for another kind of student."""
    methods = {method: {"method": method} for method in ("graft", "pto", "tsst")}
    params = checked(migrated(SECOND | {"preset": preset, "systems": methods}))
    for method in methods:
        training = dict(leaves(params.training_of(method).model_dump(mode="json")))
        assert dict(leaves(SECOND["presets"][preset][method])).items() <= training.items()


@given(st.data())
def test_any_number_that_the_user_changed_is_kept(data):
    stock = data.draw(st.sampled_from(STOCK))
    retired = {"format", "bolted_on", "repeated", "company"}
    numbers = [key for key, value in leaves(stock) if type(value) in (int, float) and key[-1] not in retired]
    numbers = [key for key in numbers if "recast" not in key or OF_THE_OLD_RECAST.keys().isdisjoint(key)]
    numbers = [key for key in numbers if "splice" not in key]
    changes = dict.fromkeys(data.draw(st.lists(st.sampled_from(numbers), min_size=1, max_size=30)), 12345)
    old = merged(stock, nested(changes.items()))
    assert dict(leaves(migrated(old))) == dict(leaves(migrated(stock))) | changes


@pytest.mark.parametrize("preset", ["quick", "standard", "paper"])
def test_an_untouched_recast_gets_todays_student(preset):
    chosen = {"preset": preset, "systems": {"recast": {"method": "recast"}}, "variants": {}}
    old, new = (checked(migrated(stock | chosen)) for stock in (SECOND, {"format": 1}))
    assert old.training_of("recast") == new.training_of("recast")
    assert old.decoding_of("recast") == new.decoding_of("recast")


def test_recasts_retired_settings_go_wherever_they_were_changed_and_the_rest_stay():
    changes = {
        "presets": {SECOND["preset"]: {"recast": OF_ITS_TRAINING | {"rank": 5}}},
        "decoding": {"recast": OF_ITS_DECODING | {"beam": 7}},
        "systems": {"mine": {"method": "recast", "general_tokens": 50} | OF_ITS_TRAINING},
        "variants": {"narrow": {"system": "mine", "beam": 2} | OF_ITS_DECODING},
    }
    params = checked(migrated(merged(SECOND, changes)))
    assert (params.training_of("mine").rank, params.training_of("mine").general_tokens) == (5, 50)
    assert (params.decoding_of("mine").beam, params.decoding_of("narrow").beam) == (7, 2)


def test_a_system_of_splices_becomes_a_recast_of_the_same_name():
    changes = {
        "systems": {"splice": {"method": "splice", "clauses": 9, "vectors": None, "test_rows": 7}},
        "variants": {"bold": {"system": "splice", "boldness": 9.0}},
        "release": {"system": "splice"},
        "decoding": {"splice": {"boldness": 8.0}},
        "presets": {SECOND["preset"]: {"splice": {"clauses": 5}}},
    }
    new = migrated(merged(SECOND, changes))
    params = checked(new)
    assert new["systems"]["splice"] == {"method": "recast", "test_rows": 7}
    assert (params.release.system, params.system_of("bold")) == ("splice", "splice")
    assert params.decoding_of("bold") == params.decoding_of("splice")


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
