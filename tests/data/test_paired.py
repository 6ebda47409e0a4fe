import csv

import pytest

from restyle.artifacts import layout
from restyle.config.params import load_params
from restyle.corpora.labelled import load_files
from restyle.corpora.preparing import corpus_tables, load_dataset
from restyle.corpora.records import Split, split_of
from restyle.corpora.settings import DataConfig
from restyle.errors import RestyleError
from restyle.text.fingerprints import fingerprint

CONFIG = DataConfig(benchmark=None, text=None, label=None, reference=None, train_limit=None)


@pytest.fixture
def pairs(reviews):
    return [(old, new) for (old, _), (new, _) in zip(reviews(300, "grim"), reviews(300, "fine"), strict=True)]


@pytest.fixture
def load_pairs(write_csv):
    def load_pairs(rows, header=("grim", "fine"), beside=()):
        path = write_csv(rows, "pairs.csv", header)
        return load_files([path, *beside], CONFIG, [path])

    return load_pairs


def learnt_from(dataset):
    return set(
        map(fingerprint, [*dataset.train["text"].to_pylist(), *(t for p in dataset.pairs for t in p[:2])])
    )


def held_out(dataset):
    cases = [*dataset.dev_cases, *dataset.test_cases]
    return {fingerprint(text) for case in cases for text in (case.source, *case.references)}


def test_both_sides_of_a_pair_fall_in_one_split(pairs, load_pairs):
    dataset = load_pairs(pairs)
    assert 200 < len(dataset.pairs) < 280
    assert len(learnt_from(dataset)) == 2 * len(dataset.pairs)
    assert len(learnt_from(dataset) | held_out(dataset)) == 600
    assert not learnt_from(dataset) & held_out(dataset)
    assert {case.target for case in dataset.test_cases} == {"grim", "fine"}
    assert all(len(case.references) == 1 for case in dataset.test_cases)


def test_a_side_that_is_also_a_row_goes_with_its_pair(pairs, load_pairs, reviews, write_csv):
    rows = [(text.upper(), label) for text, label in reviews(400, "fine") + reviews(400, "grim")]
    dataset = load_pairs(pairs, beside=[write_csv(rows)])
    assert not learnt_from(dataset) & held_out(dataset)
    assert dataset.pairs == load_pairs(pairs).pairs
    assert len(dataset.train) > 2 * len(dataset.pairs) + 100


def test_a_reference_that_is_also_a_row_is_not_trained_on(pairs, write_csv, load):
    rows = [row for old, new in pairs for row in ((old, "grim", new), (new, "fine", old))]
    dataset = load(write_csv(rows, header=("text", "label", "reference")))
    assert held_out(dataset)
    assert not learnt_from(dataset) & held_out(dataset)


def test_a_rewrite_that_a_held_out_pair_shares_is_not_trained_on(pairs, load_pairs):
    dataset = load_pairs([*pairs, *((f"Well, {old}", new) for old, new in pairs)])
    assert not learnt_from(dataset) & held_out(dataset)
    assert any("left out of training" in warning for warning in dataset.origin.warnings)


def test_a_reference_column_is_only_for_scoring(pairs, write_csv, load):
    rows = [row for old, new in pairs for row in ((old, "grim", new), (f"So, {new}", "fine", ""))]
    assert not load(write_csv(rows, header=("text", "label", "reference"))).pairs


def test_the_short_sentences_of_a_reference_are_not_trained_on_as_rows(pairs, write_csv, load):
    short = [f"Great w{n}x. Lovely w{n}y!" for n in range(len(pairs))]
    rows = [(old, "grim", new) for (old, _), new in zip(pairs, short, strict=True)]
    dataset = load(write_csv([*rows, *((new, "fine", "") for new in short)], header=("text", "label", "ref")))
    references = " ".join(text for case in dataset.test_cases for text in case.references)
    assert references
    assert not [text for text in dataset.train["text"].to_pylist() if text in references]


def test_a_stock_phrase_costs_no_pair_its_place_or_its_reference(pairs, load_pairs):
    plain = load_pairs(pairs)
    signed = load_pairs([(old, f"{new} Thank you very much.") for old, new in pairs])
    assert len(signed.pairs) == len(plain.pairs)
    assert [len(case.references) for case in signed.test_cases] == [1] * len(plain.test_cases)


def test_a_held_out_pair_with_an_unchanged_sentence_is_one_case_with_its_reference(pairs, load_pairs):
    longer = [(f"I saw w{n}. {old}", f"I saw w{n}. {new}") for n, (old, new) in enumerate(pairs)]
    cases = [case for case in load_pairs(longer).test_cases if case.target == "fine"]
    assert len(cases) > 15
    assert {(case.source, *case.references) for case in cases} <= set(longer)


def test_columns_of_names_and_of_dates_in_words_are_ignored(pairs, load_pairs):
    rows = [(f"{n % 28 + 1} March {2000 + n}", *pair, f"Desk Clerk{n}") for n, pair in enumerate(pairs)]
    assert load_pairs(rows, ("date", "grim", "fine", "author")).pairs == load_pairs(pairs).pairs


def test_new_pairs_move_no_old_one(pairs, load_pairs):
    assert set(load_pairs(pairs[:200]).pairs) < set(load_pairs(pairs).pairs)


def test_a_file_as_people_save_it_gives_the_same_pairs(pairs, load_pairs, tmp_path):
    with (saved := tmp_path / "saved.csv").open("w", newline="", encoding="utf-16") as file:
        rows = [(number, f" {old}", "2024-01-02", new) for number, (old, new) in enumerate(pairs)]
        head = [("Our rewrites, as of May.",), (), ("id", "grim ", "date", "fine")]
        csv.writer(file, delimiter=";").writerows([*head, *rows[:9], ("", "", "", ""), *rows[9:]])
    assert load_files([saved], CONFIG, [saved]).pairs == load_pairs(pairs).pairs


def test_numbered_columns_are_one_style_and_a_split_column_is_obeyed(pairs, load_pairs):
    rows = [(old, new, f"Yes: {new}", "Test" if n < 40 else "train") for n, (old, new) in enumerate(pairs)]
    dataset = load_pairs(rows, ("grim", "fine1", "fine2", "split"))
    cases = [case for case in dataset.test_cases if case.target == "fine"]
    assert {(case.source, *case.references) for case in cases} == {row[:3] for row in rows[:40]}


def test_a_limit_counts_pairs_and_leaves_only_their_sentences(pairs, load_pairs):
    tables = corpus_tables(load_pairs(pairs), 50, 1)
    assert (len(tables[layout.GIVEN_PAIRS]), len(tables[layout.TRAIN])) == (50, 100)
    longer = [(f"Ugh w{n}. {old}", f"Yay w{n}. {new}") for n, (old, new) in enumerate(pairs)]
    assert len(corpus_tables(load_pairs(longer), 50, 1)[layout.TRAIN]) == 200


@pytest.mark.parametrize(
    ("header", "row", "message"),
    [
        (
            ("The soup was grim.", "The soup was fine."),
            lambda old, new: (old, new),
            "no header that names two styles",
        ),
        (
            ("a", "b", "c"),
            lambda old, new: (old, new, old + new),
            "columns of sentences are: 'a', 'b', 'c'. Choose two with --column",
        ),
        (("text", "label"), lambda old, _: (old, "grim"), "columns of sentences are: 'text'"),
        (
            ("a", "b", "split"),
            lambda old, new: (old, new, "spare"),
            "the split 'spare' is not train, dev or test",
        ),
        (("a", "b", "split"), lambda old, new: (old, new, "test"), "no row is left for train"),
    ],
)
def test_an_unclear_table_is_refused_with_the_cause(pairs, load_pairs, header, row, message):
    with pytest.raises(RestyleError, match=message):
        load_pairs([row(*pair) for pair in pairs], header)


def test_paragraphs_are_learnt_as_their_matching_sentences(pairs, load_pairs):
    extra = "Our office moved across town last spring."
    paragraphs, expected = [], set()
    for start in range(0, 300, 15):
        olds, news = ([pair[side] for pair in pairs[start : start + 15]] for side in (0, 1))
        olds[3], news[3] = (
            f"We paid by card {start} and nobody gave us a receipt.",
            f"We paid by card {start}. Nobody gave us a receipt.",
        )
        expected |= set(zip(olds, news, strict=True))
        paragraphs.append((" ".join([*olds[:8], extra, *olds[8:]]), " ".join(news), "train"))
    held = [(f"So grim {n}.", f"So fine {n}.", split) for n, split in enumerate(["dev", "test"] * 50)]
    dataset = load_pairs(paragraphs + held, ("grim", "fine", "split"))
    assert {pair[:2] for pair in dataset.pairs} == expected


def test_pairs_that_teach_nothing_are_not_counted(pairs, load_pairs):
    endless = [(f"a{n} " * 140, f"b{n} " * 140) for n in range(30)]
    dataset = load_pairs([*pairs, *endless, *((f"Just so {n}.",) * 2 for n in range(30))])
    assert dataset.pairs == load_pairs(pairs).pairs
    said = " ".join(dataset.origin.warnings)
    assert "long pairs are left out" in said and "the same text on both sides" in said


def test_a_pair_marked_train_is_never_tested_on(pairs, load_pairs, reviews, write_csv):
    header, marked = ("grim", "fine", "split"), [(*pair, "train") for pair in pairs]
    with pytest.raises(RestyleError, match="no row is left for dev: mark some"):
        load_pairs(marked, header)
    rows = write_csv(reviews(120, "grim", 400) + reviews(120, "fine", 400))
    assert len(load_pairs(marked, header, [rows]).pairs) == 300
    with_dev = load_pairs(marked[:250] + [(*pair, "validation") for pair in pairs[250:]], header)
    assert len(with_dev.pairs) == 250
    assert len(with_dev.test_cases) + len(with_dev.dev_cases) == 100


def test_nor_is_one_of_a_few(init, pairs, write_csv):
    write_csv([(*pair, "train") for pair in pairs[:30]], "pairs.csv", ("grim", "fine", "split"))
    with pytest.raises(RestyleError, match="no row is left for dev: mark some"):
        init("--pairs", "pairs.csv")


def test_two_of_three_columns_can_be_chosen(init, pairs, write_csv, load_pairs):
    expected = load_pairs(pairs).pairs
    noted = [(old, f"checked by the team on day {n}", new) for n, (old, new) in enumerate(pairs)]
    write_csv(noted, "pairs.csv", ("grim", "comment", "fine as we want it"))
    with pytest.raises(RestyleError, match="no header that names two styles"):
        init("--pairs", "pairs.csv")
    init("--pairs", "pairs.csv", "--column", "grim", "--column", "Fine as we want it")
    assert [pair[:2] for pair in load_dataset(load_params().data).pairs] == [pair[:2] for pair in expected]


@pytest.mark.parametrize("first", [("Send it", "Please send it"), ("Grim soup", "Fine broth")])
def test_a_short_first_pair_does_not_name_the_styles(pairs, load_pairs, first):
    with pytest.raises(RestyleError, match=r"seems to have no header.*give each to --column"):
        load_pairs(pairs, first)


@pytest.mark.parametrize(
    "header", [("Old text", "New text"), ("toxic", "non toxic"), ("As sent", "House style")]
)
def test_names_of_two_words_do(pairs, load_pairs, header):
    assert set(load_pairs(pairs, header).styles) == set(header)


def test_rows_that_all_hash_to_one_split_get_a_message_that_names_the_cause(pairs, load_pairs):
    trained_on = [pair for pair in pairs if split_of(pair[0]) == Split.TRAIN]
    with pytest.raises(RestyleError, match=r"no row is left for dev: .* one split of an earlier corpus"):
        load_pairs(trained_on)
