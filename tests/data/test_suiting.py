"""Which system `init` picks."""

from itertools import product
from types import SimpleNamespace

import psutil
import pytest
import torch

from restyle.config.params import load_params
from restyle.errors import RestyleError
from restyle.nn import quantization
from restyle.runtime import devices
from restyle.workspace import creating


@pytest.fixture
def picked(tmp_path, reviews, write_csv, monkeypatch):
    monkeypatch.setattr(creating, "initialise_repository", lambda root: None)

    def picked(styles, paired=False, gigabytes=16, operations=1e11, **options):
        monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=gigabytes * 1e9))
        monkeypatch.setattr(quantization, "_operations_a_second", lambda device: operations)
        sides = [reviews(200, style) for style in styles]
        if paired:
            options["pairs"] = [
                write_csv([(a, b) for (a, _), (b, _) in zip(*sides, strict=True)], header=styles)
            ]
        else:
            options["files"] = [write_csv(sides[0] + sides[1])]
        _, choice = creating.create_workspace(tmp_path / "w", **options)
        params = load_params(tmp_path / "w/params.yaml")
        assert params.release.system == choice.system
        assert ("recast" in params.systems) == (choice.system == "recast")
        assert choice.system == "graft" or choice.asks_teacher == bool(params.asking.sentences)
        teachers = [params.test_rows_of(name) for name in params.systems if name == "prompted"]
        assert teachers == [50] * choice.asks_teacher
        return str(choice)

    return picked


@pytest.mark.parametrize(
    ("styles", "options", "said"),
    [
        (("grim", "fine"), {"paired": True}, "recast, since there are"),
        (("grim", "fine"), {"paired": True, "gigabytes": 2}, "graft, since this machine's 2 GB"),
        (
            ("grim", "fine"),
            {},
            "graft, since there are no pairs, and a teacher could make them only if --describe",
        ),
        (("grim", "fine"), {"describe": {"grim": "Dark", "Fine": "Light"}}, "recast, since a teacher"),
        (("negative", "positive"), {}, "recast, since a teacher"),
        (("casual", "formal"), {}, "recast, since a teacher"),
        (
            ("negative", "positive"),
            {"preset": "quick"},
            "graft, since there are too few pairs, and the quick",
        ),
        (("negative", "positive"), {"gigabytes": 6}, "6 GB are too few for a teacher"),
        (
            ("negative", "positive"),
            {"operations": 1e8},
            "graft, since there are too few pairs, and a teacher would take",
        ),
    ],
)
def test_it_says_which_and_why_and_how_long(picked, styles, options, said):
    text = picked(styles, **options)
    assert said in text
    assert "will take about" in text


@pytest.mark.parametrize(
    ("gpu_gigabytes", "said"), [(8, "recast, since a teacher"), (4, "too few for a teacher")]
)
def test_a_small_gpu_does_not_make_up_for_too_little_memory(picked, monkeypatch, gpu_gigabytes, said):
    card = SimpleNamespace(total_memory=gpu_gigabytes * 1e9)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: True)
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _: card)
    monkeypatch.setattr(devices, "is_usable", lambda _: True, raising=False)
    assert said in picked(("negative", "positive"), gigabytes=6)


@pytest.mark.parametrize(
    ("language", "frame", "words", "said"),
    [
        ("de", "Die Suppe {} war heute {}.", ("kalt", "warm"), "recast, since there are"),
        (
            "ru",
            "Суп {} сегодня был {}.",
            ("холодным", "горячим"),
            "graft, since the text is not in a language",
        ),
    ],
)
def test_pairs_go_to_recast_in_a_language_that_its_student_knows(
    tmp_path, write_csv, monkeypatch, language, frame, words, said
):
    monkeypatch.setattr(creating, "initialise_repository", lambda root: None)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=16e9))
    names = map("".join, product(sorted(set(words[0] + words[1]))[:6], repeat=3))
    table = write_csv(
        [[frame.format(name, word) for word in words] for name in names], header=("grim", "fine")
    )
    _, choice = creating.create_workspace(tmp_path / "w", pairs=[table], language=language)
    assert said in str(choice)
    assert choice.follows_pairs  # graft does outside English, even as recast's rival


def test_a_file_of_pairs_among_the_rows_files_is_refused(tmp_path):
    (path := tmp_path / "data/raw/rewrites.csv").parent.mkdir(parents=True)
    path.write_text("grim,fine\n")
    with pytest.raises(RestyleError, match=r"move it to .*raw/pairs"):
        creating.create_workspace(tmp_path, pairs=[path])
