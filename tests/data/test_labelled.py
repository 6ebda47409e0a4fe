import pytest

from restyle.artifacts import layout
from restyle.corpora import splitting
from restyle.corpora.labelled import raw_files
from restyle.corpora.preparing import corpus_tables
from restyle.errors import RestyleError
from restyle.text.fingerprints import fingerprint


def places(dataset):
    """Sentence: the split that it is in."""
    return {
        **dict.fromkeys(dataset.train["text"].to_pylist(), "train"),
        **dict.fromkeys(dataset.dev["text"].to_pylist(), "dev"),
        **dict.fromkeys((case.source for case in dataset.test_cases), "test"),
    }


def test_the_summary_accounts_for_every_row(reviews, write_csv, load):
    rows = reviews(120, "pos") + reviews(120, "neg")
    rows += [
        (rows[0][0].upper(), "pos"),
        ("So so.", "pos"),
        ("so  so.", "neg"),
        (" ", "pos"),
        (),
        ("Hm.", ""),
    ]
    rows += [("word " * 65, "neg"), ("Long. " * 20_000, "neg")]
    dataset = load(write_csv(rows))
    assert dataset.origin.rows == {
        "read": 248,
        "kept": 240,
        "duplicate": 1,
        "conflicting_label": 2,
        "empty": 2,
        "no_label": 1,
        "too_long": 2,
    }
    assert set(places(dataset)) == {text for text, _ in rows[:240]}


def test_labels_stay_strings_and_spellings_merge(reviews, write_csv, load):
    rows = [row for label in ("0", "NA", "a/b", "très poli") for row in reviews(100, label)]
    rows = [("First.", "TRÈS  POLI "), ("Second.", "0.0"), *rows]
    assert load(write_csv(rows)).styles == ("0", "a/b", "NA", "très poli")


def test_a_review_is_split_into_sentences_that_stay_together(reviews, write_csv, load):
    rows = [(f"{text} And so: {text}", label) for label in ("pos", "neg") for text, _ in reviews(150, label)]
    found = places(load(write_csv(rows)))
    assert len(found) == 600
    assert all(found[f"And so: {text}"] == found[text] for text in found if text.startswith("The"))
    assert set(found.values()) == {"train", "dev", "test"}


def test_nothing_moves_as_the_file_grows(reviews, write_csv, load):
    old = reviews(150, "pos") + reviews(150, "neg")
    # The new reviews repeat old sentences, and most of them hash to another split.
    new = [(f"{text} Visit {number} too.", label) for number, (text, label) in enumerate(old)]
    before, after = places(load(write_csv(old))), places(load(write_csv(old + new)))
    assert len(after) == 600
    assert before.items() <= after.items()


def test_the_split_of_a_text_never_changes():
    texts = ["The soup was cold.", "Great food!", "Très bien", "Rude staff", "So so", "Never again.", "ok"]
    assert [fingerprint(text) % 1000 for text in texts] == [218, 540, 221, 759, 667, 888, 358]
    assert fingerprint("the soup was COLD") == fingerprint(texts[0])


def test_plain_files_are_named_by_their_stems(reviews, tmp_path, load):
    files = [tmp_path / name for name in ("blunt.txt", "très poli.txt", "part.2", "empty.txt")]
    for path in files:
        path.write_text(
            "".join(f'"Yes\t{text}\n' for text, _ in reviews(100, path.stem)) * (path != files[3])
        )
    dataset = load(*files)
    assert dataset.styles == ("blunt", "part.2", "très poli")
    assert "empty.txt has no text in it" in dataset.origin.warnings


def test_many_styles_get_bounded_cases_in_every_direction(reviews, write_csv, load, monkeypatch):
    monkeypatch.setattr(splitting, "MOST_TEST_CASES", 45)
    cases = load(write_csv([row for label in "abc" for row in reviews(300, label)])).test_cases
    assert [case.style for case in cases] == [label for label in "abc" for _ in range(15)]
    assert {case.style + case.target for case in cases} == {"ab", "ac", "ba", "bc", "ca", "cb"}


def test_references_belong_to_whole_rows_and_are_never_trained_on(reviews, write_csv, load):
    rows = [
        (f"{text} Yes, {text}", label, f"Not: {text}")
        for text, label in reviews(110, "a") + reviews(110, "b")
    ]
    dataset = load(write_csv(rows, header=("text", "label", "Reference")))
    assert dataset.test_cases
    assert {(case.source, case.style, *case.references) for case in dataset.test_cases} <= set(rows)
    assert not any(text.startswith("Not") for text in dataset.train["text"].to_pylist())


def test_an_order_number_is_not_a_reference(reviews, write_csv, load):
    rows = [(*row, "INV-17") for row in reviews(110, "a") + reviews(110, "b")]
    assert not any(
        case.references for case in load(write_csv(rows, header=("text", "label", "ref"))).test_cases
    )


def test_with_three_styles_a_reference_needs_its_target(reviews, write_csv, load):
    rows = [
        (*row, "Some other words.", aim) for label, aim in ("ab", "bc", "cA") for row in reviews(110, label)
    ]
    cases = load(write_csv(rows, header=("text", "label", "reference", "target"))).test_cases
    assert {case.style + case.target for case in cases} == {"ab", "bc", "ca"}
    with pytest.raises(RestyleError, match=r"line \d+ has a reference, but does not say in which style"):
        load(write_csv(rows, header=("text", "label", "reference", "note")))


@pytest.mark.parametrize(
    ("sizes", "message"),
    [
        ({}, "no labelled text"),
        ({"pos": 200}, "only the label 'pos'"),
        ({"pos": 100, "neg": 100, "ngative": 1}, r"'ngative' \(first at .*line 202\) has 1 usable rows"),
        (
            dict.fromkeys("abcdefghijk", 2) | {"z": 9},
            r"more than 10 labels; the commonest so far are 'z' \(9\)",
        ),
    ],
)
def test_limits(reviews, write_csv, load, sizes, message):
    with pytest.raises(RestyleError, match=message):
        load(write_csv([row for label, size in sizes.items() for row in reviews(size, label)]))


def test_a_train_limit_balances_the_systems_data_and_leaves_the_judges_alone(reviews, write_csv, load):
    dataset = load(write_csv(reviews(1500, "pos") + reviews(140, "neg")))
    assert "'pos' has over ten times the rows of 'neg'" in dataset.origin.warnings
    full, part = corpus_tables(dataset, None, 1), corpus_tables(dataset, 100, 1)
    assert sorted(part[layout.TRAIN]["style"].to_pylist()) == ["neg"] * 50 + ["pos"] * 50
    assert {"word": "felt", "count": 100, "rows": 5} in part[layout.VOCABULARY].to_pylist()
    assert [path for path in full if full[path] != part[path]] == [layout.VOCABULARY, layout.TRAIN]
    assert part == corpus_tables(dataset, 100, 1) != corpus_tables(dataset, 100, 2)
    assert len(corpus_tables(dataset, 600, 1)[layout.TRAIN]) == 600


def test_a_row_of_json_may_escape_half_an_emoji(reviews, write_csv, load):
    cut_short = r'{"review": "The soup was cold \ud83d"}'
    dataset = load(write_csv([*reviews(110, "a"), *reviews(110, "b"), (cut_short, "a")]))
    assert "The soup was cold \ufffd" in places(dataset)


def test_editors_leftovers_are_not_data(tmp_path):
    for name in ("b.csv", "a.xlsx", "~$a.xlsx", ".gitkeep", "b.csv~"):
        (tmp_path / name).touch()
    assert [path.name for path in raw_files(tmp_path)] == ["a.xlsx", "b.csv"]
