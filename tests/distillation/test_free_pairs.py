"""The teacher's rewrites of sources that the user has pairs for, and which of the two the student learns."""

import csv
from contextlib import chdir
from unittest.mock import patch

import pytest
from chat_server import chat_server, said

from restyle.artifacts import layout
from restyle.artifacts.schemas.pairs import ALSO_TAUGHT, CORRECTION, Pair, read_pairs
from restyle.config.params import load_params
from restyle.distillation.free_pairs import free_pairs, reconciled
from restyle.models.recast.data import finest_of
from restyle.tasks import preprocess, prompts, teacher
from restyle.workspace import creating

SOURCE = "The committee has elected to postpone the annual meeting until further notice."
LIGHT, FREE, FREEST = (
    Pair(SOURCE, output, "stiff", "plain", reason="given")
    for output in (
        SOURCE.replace("elected", "voted"),
        "The committee chose to put off the annual meeting until further notice.",
        "We will meet later.",
    )
)
TAUGHT = Pair(SOURCE, "The committee has put off the annual meeting.", "stiff", "plain", "teacher")


def test_only_the_sources_of_free_pairs_are_chosen_within_the_limits():
    assert [free_pairs([pair], 9, 99) for pair in (LIGHT, FREE, FREEST)] == [[], [FREE], [FREEST]]
    many = [FREEST._replace(source=f"{SOURCE} {number}") for number in range(9)]
    assert free_pairs(many, 9, 2 * 13) == free_pairs(many, 2, 999) == free_pairs(many[::-1], 9, 999)[:2]


def test_a_free_pair_is_learnt_before_the_teachers_and_the_freest_not_at_all():
    kept = reconciled([FREE, TAUGHT], [])
    assert kept == [FREE._replace(reason=ALSO_TAUGHT), TAUGHT]
    assert finest_of(kept, ["plain"]) == [TAUGHT]
    assert reconciled([FREEST, TAUGHT], []) == [FREEST.dropped("too free"), TAUGHT]
    assert reconciled([FREEST, TAUGHT.dropped("failed")], [])[0] == FREEST


def test_a_correction_wins_over_the_teacher():
    assert reconciled([FREEST, TAUGHT], [FREEST]) == [
        FREEST._replace(reason=CORRECTION),
        TAUGHT.dropped("corrected"),
    ]


def test_training_ends_on_generated_pairs_only_as_they_were_made_unless_a_style_has_too_few():
    assert finest_of([LIGHT, TAUGHT], ["plain", "stiff"]) == [TAUGHT, LIGHT, LIGHT.turned_round()]
    one_sided = [TAUGHT.turned_round(), *[TAUGHT._replace(output="Put it off.")] * 11]
    found = finest_of(one_sided, ["stiff"])
    assert (found[0], len(found)) == (TAUGHT.turned_round(), 3)


@pytest.mark.parametrize("keeps", ["meaning", "topic"])
def test_the_stage_asks_about_free_pairs_unless_the_style_changes_the_meaning(tmp_path, monkeypatch, keeps):
    names = [first + last for first in ("Al", "Bo", "Cy", "Di", "Ed") for last in "bcdfghjklmnpqrstvwxyz"]
    rows = [(f"{name} has elected to postpone it.", f"{name} put it off.") for name in names]
    rows += [
        (f"{name} will see the whole team at the hall.", f"{name} will see the whole team at a hall.")
        for name in names
    ]
    with (tmp_path / "pairs.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("stiff", "plain"), *rows])
    with chat_server(lambda text: said(text.replace("elected", "chosen"))) as server:
        monkeypatch.setenv("RESTYLE_TEACHER_ENDPOINT", server.url)
        options = {"teacher": "mock", "endpoint": server.url, "keeps": keeps, "to": ["plain"]}
        with patch.object(creating, "initialise_repository"), patch.object(creating, "trust"):
            creating.create_workspace(tmp_path / "work", pairs=[tmp_path / "pairs.csv"], **options)
        with chdir(tmp_path / "work"):
            params = load_params()
            params.presets["standard"]["teacher"]["sentences"] = 3000
            for stage in (preprocess, prompts, teacher):
                stage.run(params)
            offers, given = read_pairs(layout.TEACHERS_OFFERS), read_pairs(layout.GIVEN_PAIRS)
    free = {pair.source for pair in given if "elected" in pair.source}
    assert {pair.source for pair in offers} <= free
    assert len(offers) >= len(free) - 16 if keeps == "meaning" else not offers
    assert all(pair.output == pair.source.replace("elected", "chosen") for pair in offers)
