"""What a text's form shows to be no prose of its writer's stays, whatever kind of method rewrites it."""

import time

import pytest
from fake_model import OPPOSITES, TableRewriter, editing, lexicon, model_of
from hypothesis import given
from hypothesis import strategies as st
from promises import check_edits
from rewriters import Hostile, Offering, Reckless, prompted

from restyle.formats import markdown, plain_text
from restyle.method import Candidate
from restyle.results import edited
from restyle.rewriting.constraints import constrained_edits
from restyle.rewriting.document import Document
from restyle.text.controls import visible
from restyle.text.placing import in_source

TABLE = editing(TableRewriter(OPPOSITES))

# Each `§` is the writer's own word, and each `bad` is not.
KEPT = [
    "A. So § food\nB. So § staff\nC. So § tables",
    "Faults:\r\n  a) § soup\r\n  b) § bread.",
    "(i) § soup\n(ii) § bread\n\niii. § tea\niv. § cake",
    "It was §, see C:\\bad\\bad.exe, or D:\\bad files\\bad (old)\\2024\\_bad. So §.",
    "It was § in \\\\bad\\bad, %TEMP%\\bad, ..\\bad, bad\\bad.txt and C:/bad/bad.",
    "It was § in /bad/bad.d/bad, ~/bad, ./bad and (bad/bad.py), so §.",
    "It is § with --bad, --so-bad=bad/x or tar -bad and dir /bad.",
    '{"a": "Plan A:\\n§ soup in C:\\\\bad\\\\bad"}',
    "It is §.\n\nOn Monday, a bad cook wrote:\n> So bad.\n>\n>> And bad.\n\nSo §.\n\n> Still bad.\n",
    "It is §.\r\n\r\nAm 3. Mai um 10:15 schrieb Ann:\r\n\r\n> So bad.\r\n",
    "It is §.\n\nOn Monday at a bad hour, Ann\n<ann@example.com> wrote:\n> So bad.",
    "It is §.\n\n-----Original Message-----\nFrom: Ann\nSent: Monday\nSubject: bad soup\n\nIt was bad.",
    "From: a bad cook\nTo: Bob\nSubject: bad soup\n\nIt was §.",
    "It is §.\n\nWith bad wishes,\nAnn Lee\nHead of bad news\nAcme Inc.\n",
    "Hi Bob,\nIt is §.\nSo bad\n\nAnn\n\nBob wrote:\n> So bad.",
    "It is §.\n\n-- \nann, a bad cook\nLife is bad.",
    'I had the "bad rice" and it was §.',
    "“It was bad. So bad,” she said of the § soup.",
    "The 'bad cook's pie' and ‘bad tea’ weren't §.",
    "A § „bad“, « bad », »bad« and 「bad」.",
    "the `` bad rice '' was §.",
    'She called the "bad" one "bad" and "bad", and it was §.',
    'The "**bad** rice" was §.',
]
REWRITTEN = [
    '"The soup was §."',
    'The soup was "§", so very “§”.',
    '"So §." "And §."\nShe left.',
    f'He said: "{"The soup was §. " * 8}We left."',
    "The 12\" pizza was § and the 9\" was §, 'cause the § cooks' oven is.",
    "It was §--so §-- and § - just §.\n-§ soup",
    "As I said:\n> It was §.",
    "It was §.\n\nSo §,\n§ soup",
    "It was §.\n\nSo § soup\nZanzibar Grill",
    "So §,\nAnn",
    "It was §.\n\nSadly,\nAnn\nwas § to us.",
    "It was §.\n\nFrom: a § hotel\nTo: a § beach",
]


def freely(text, rewrite):
    """As the passages of a style file are rewritten, with no teacher."""
    document, edits = Document(text, lexicon(), None, is_free=True), []
    for offset, passage in document.passages(1, lambda _: 0, long_sentences=False):
        found = constrained_edits(passage, Candidate(rewrite(passage.text))) or ()
        edits += document.placed(found, offset, passage) or ()
    return edited(text, in_source(document.view, edits))


def by_every_kind(text, rewrite):
    return [
        model_of(Offering(rewrite)).transfer(text, "positive").text,
        prompted(rewrite).transfer(text, "positive").text,
        freely(text, rewrite),
    ]


@pytest.mark.parametrize("pattern", KEPT + REWRITTEN)
def test_the_writers_words_turn_and_no_others(pattern):
    source, wanted = pattern.replace("§", "awful"), pattern.replace("§", "great")
    assert TABLE.transfer(source, "positive").text == wanted
    assert by_every_kind(source, lambda text: text.replace("awful", "great")) == [wanted] * 3
    assert by_every_kind(source, lambda text: text.replace("bad", "good")) == [source] * 3


@pytest.mark.parametrize(
    ("source", "old", "new"),
    [
        ("A. cold soup\nB. cold tea\nC. cold pie", "C", "B"),
        ("i) cold soup\nii) cold tea", "ii", "two"),
        ("b. cold soup", "b.", "so"),
        ("C. cold soup", "C.", "B."),
        ("C. cold soup", "C.", "Very C."),
    ],
)
def test_a_lists_letter_stays_first(source, old, new):
    assert by_every_kind(source, lambda text: text.replace(old, new)) == [source] * 3


def test_an_initial_at_a_lines_start_is_read_with_its_name():
    method = Offering()
    model_of(method).transfer("J. Doe was rude.\nP. Roe was too.", "positive")
    assert [passage.text for passage in method.passages] == ["J. Doe was rude.", "P. Roe was too."]


@pytest.mark.parametrize("label", ["no. 12", "No. 7", "no.3", "no. #4", "(a) 5"])
def test_a_numbers_label_is_no_word_to_turn(label):
    model = editing(TableRewriter({"no": "yes", "cold": "hot", "a": "the"}))
    rewrite = model.transfer(f"Table {label} had cold soup and no bread.", "positive")
    assert rewrite.text == f"Table {label} had hot soup and yes bread."


def test_a_quoted_reply_is_prose_in_a_markdown_file_alone():
    text = "So bad.\n\nAnn wrote:\n> It was cold.\n\na) Run it.\nb) See C:\\logs\\a.txt now.\n"
    steps = ["Run it.", "See {x} now."]
    assert [each.text for each in markdown.segments(text)] == [
        "So bad.",
        "Ann wrote:",
        "It was cold.",
        *steps,
    ]
    assert [each.text for each in plain_text.segments(text)] == ["So bad.", *steps]


FIXED = ['"bad rice"', "“so bad, it was”", "C:\\bad\\soup.txt", "--bad-soup", "~/bad/soup", "no. 12"]
CLAUSES = st.lists(st.sampled_from([*FIXED, "the soup", "was awful", "and"]), max_size=5).map(" ".join)
ENDINGS = ["", "\n\nBest wishes,\nAnn\nHead of bad news", "\n\nAnn wrote:\n> So bad.", "\n\n-- \nbad cook"]


@pytest.mark.parametrize("model", [editing(Hostile()), model_of(Reckless())], ids=["words", "whole"])
@given(
    items=st.lists(CLAUSES, min_size=2, max_size=3), ending=st.sampled_from(ENDINGS), strength=st.floats(0, 1)
)
def test_the_worst_method_leaves_them_all(model, items, ending, strength):
    lines = [f"{letter}. it was {item} today." for letter, item in zip("ABC", items, strict=False)]
    rewrite = model.transfer("\n".join(lines) + ending, "positive", strength=strength)
    check_edits(rewrite)
    assert rewrite.text.endswith(ending)
    for old, new in zip(lines, rewrite.text.split("\n"), strict=False):
        assert new[:3] == old[:3]
        assert all(new.count(fixed) >= old.count(fixed) for fixed in FIXED)


@pytest.mark.parametrize(
    "unit", ['"a ', " 'a", "“", "``", "C:\\a ", "a/", " --a", "a)\n", "From: a\n", "a:\n> "]
)
def test_a_long_run_of_one_opening_is_read_quickly(unit):
    started = time.process_time()
    Document(unit * (10_000 // len(unit)), lexicon(), None, is_free=True)
    assert time.process_time() - started < 2


def test_a_terminal_is_shown_controls_and_ordinary_writing_as_they_are():
    assert visible("a\n\x1b\u202e\u200b\ud800") == r"a\n\x1b\u202e\u200b\ud800"
    assert visible(ordinary := "5\xa0€ 👩\u200d🍳 می\u200cروم 好\u3000") == ordinary
