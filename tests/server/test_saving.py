"""*Save as pairs* gives whole, true pairs however the result came about, and removing them can be undone."""

import json
import random
import re

import pytest
from browsing import needs_chromium
from correcting import RESULT, SOURCE, open_with, press, select, stored_pairs
from playwright.sync_api import expect

pytestmark = [pytest.mark.slow, needs_chromium]

FOOD = ("The food was cold.", "The food was hot.")
STAFF = ("The staff were rude.", "The staff were friendly.")


def saved(page):
    press(page, "Save as pairs")
    expect(page.locator("#done")).to_contain_text(re.compile("Saved|nothing to save"))
    return stored_pairs(page)


def test_two_sentences_typed_into_one_are_saved_as_one_pair(page, server):
    open_with(page, server)
    select(page, len("The food was hot. "))
    page.keyboard.press("Backspace")
    page.keyboard.press("Backspace")
    page.keyboard.type(", and ")
    page.keyboard.press("Delete")
    page.keyboard.type("t")
    assert saved(page) == [(SOURCE, "The food was hot, and the staff were friendly.")]


@pytest.mark.parametrize("deleted", [(17, 42), (0, 42), (9, 28)])
def test_deleting_and_undoing_leaves_the_pairs_as_they_were(page, server, deleted):
    rewrite = open_with(page, server)
    select(page, *deleted)
    page.keyboard.press("Backspace")
    page.keyboard.press("Control+z")
    expect(rewrite).to_have_value(RESULT)
    assert saved(page) == [FOOD, STAFF]
    expect(page.locator("#verdict")).to_contain_text("Rewritten with 2 edits")


def test_words_typed_in_place_of_the_space_go_with_the_sentence_that_they_open(page, server):
    open_with(page, server)
    select(page, len("The food was hot. "))
    page.keyboard.press("Backspace")
    page.keyboard.type(" Better yet: ")
    assert saved(page) == [FOOD, (STAFF[0], "Better yet: The staff were friendly.")]


def test_the_finished_text_is_aligned_with_the_source(page, server):
    food, staff, soup = FOOD[0], STAFF[0], "The soup was bad."
    last = (soup, "The soup was good.")
    cases = {
        "The food was tasty. The staff were kind.": [
            (food, "The food was tasty."),
            (staff, "The staff were kind."),
        ],
        "The meal was a joy. The people were so kind.": [
            (food, "The meal was a joy."),
            (staff, "The people were so kind."),
        ],
        "Lovely! The staff were friendly.": [(food, "Lovely!"), STAFF],
        "The staff were friendly.": [STAFF],
        "The food was tasty.": [(food, "The food was tasty.")],
        "The food was hot.\n\nThe staff were friendly.": [FOOD, STAFF],
        "The food was cold. The staff were kind.": [(staff, "The staff were kind.")],
        "Thank you!\nThe food was hot. The staff were friendly.": [
            (food, "Thank you!\nThe food was hot."),
            STAFF,
        ],
        "The food. It was hot. The staff were friendly.": [(food, "The food. It was hot."), STAFF],
        "The food was hot. The staff were friendly. The food was hot.": [FOOD, STAFF],
    }
    for merged in [
        "The food was hot.The staff were friendly.",
        "The food were friendly.",
        "The food was hot, and everyone smiled.",
        "Everything pleased us.",
        "Lovely meal. Kind people.",
        "The staff were friendly. The food was hot.",
        "Kind people. The food was tasty.",
        "The staff were hot. The food was friendly.",
        "The food was hot and the staff too. They were friendly.",
    ]:
        cases[merged] = [(SOURCE, merged)]
    rewrite = open_with(page, server, f"{SOURCE}\n{soup}", f"{RESULT}\n{last[1]}")
    for typed, pairs in cases.items():
        rewrite.fill(f"{typed}\n{last[1]}")
        assert sorted(saved(page)) == sorted([*pairs, last]), typed


@pytest.mark.parametrize(
    ("source", "typed", "pairs"),
    [
        (
            "Dr. Lee was rude. We paid.",
            "Dr. Lee was kind. We paid.",
            [("Dr. Lee was rude.", "Dr. Lee was kind.")],
        ),
        (
            "We paid. J. Lee at no. 12 took 5 mins. too long in the U.S. Army.",
            "We paid. J. Lee at no. 12 was quick in the U.S. Army.",
            [
                (
                    "J. Lee at no. 12 took 5 mins. too long in the U.S. Army.",
                    "J. Lee at no. 12 was quick in the U.S. Army.",
                )
            ],
        ),
        ("We paid. He left. We sat.", "We paid. Sgt. Lee left. We sat.", [("He left.", "Sgt. Lee left.")]),
        ("we paid . it was bad .", "we paid . it was fine .", [("it was bad .", "it was fine .")]),
        (
            "菜很冷。服务员很粗鲁。",
            "菜很好吃。服务员很友好。",
            [("菜很冷。", "菜很好吃。"), ("服务员很粗鲁。", "服务员很友好。")],
        ),
        (
            "Bad soup. Bad soup.",
            "Fine soup. Good soup.",
            [("Bad soup.", "Fine soup."), ("Bad soup.", "Good soup.")],
        ),
    ],
    ids=["title", "abbreviations", "a typed one", "lower case", "Chinese", "twice"],
)
def test_sentences_are_whole_in_other_kinds_of_text(page, server, source, typed, pairs):
    page.goto(server.url)
    page.get_by_label("Your text").fill(source)
    page.locator("#rewrite").fill(typed)
    assert saved(page) == pairs


# Each has its own nouns, by which the test can tell where a word of the finished text came from.
SENTENCES = {
    "The food was cold at lunch.": {"food", "lunch"},
    "The staff were rude to guests.": {"staff", "guests"},
    "We paid the bill in cash.": {"bill", "cash"},
    "The soup was bad and the bread was stale.": {"soup", "bread"},
}


def change_at_random(page, rng):
    text = page.locator("#rewrite").input_value()
    joints = [0, len(text), *(at for match in re.finditer(r"\. ?", text) for at in match.span())]
    words = [at for match in re.finditer(r"\w+", text) for at in match.span()]
    start, end = sorted(rng.choice(rng.choice([joints, joints + words])) for _ in range(2))
    match rng.choice(["type", "type", "key", "key", "delete", "replace", "move", "undo", "undo"]):
        case "type":
            select(page, end)
            page.keyboard.type(rng.choice([" really ", ", and ", ". ", " Wow! ", "\n", " 5 "]))
        case "key":
            select(page, end)
            page.keyboard.press(rng.choice(["Backspace", "Delete"]))
        case "delete":
            select(page, start, end)
            page.keyboard.press("Delete")
        case "replace":
            select(page, start, end)
            page.keyboard.insert_text(" so nice ")
        case "move":
            select(page, start, end)
            page.keyboard.press("Control+x")
            page.keyboard.press(rng.choice(["Control+Home", "Control+End"]))
            page.keyboard.press("Control+v")
        case "undo":
            page.locator("#rewrite").press("Control+z")


def assert_whole_and_true(pairs, finished):
    sources = list(SENTENCES)
    runs = {
        " ".join(sources[first:stop]): sources[first:stop]
        for first in range(4)
        for stop in range(first + 1, 5)
    }
    every_noun = set().union(*SENTENCES.values())
    left = every_noun & set(re.findall(r"\w+", finished))
    for source, text in pairs:
        assert source in runs
        assert re.search(rf"(\A|[.!\n])\s*{re.escape(text)}((?<=[.!])|\s*(\n|\Z))", finished)
        nouns = set().union(*(SENTENCES[sentence] for sentence in runs[source]))
        assert every_noun & set(re.findall(r"\w+", text)) == nouns & left
    for sentence, nouns in SENTENCES.items():
        count = sum(sentence in source for source, _ in pairs)
        assert count == 1 if nouns & left and sentence not in finished else count <= 1


def test_pairs_are_whole_and_true_after_random_typing_deleting_and_undoing(page, server):
    rng = random.Random(24)
    page.goto(server.url)
    page.get_by_label("Your text").fill(" ".join(SENTENCES))
    rewrite = page.locator("#rewrite")
    expect(rewrite).to_have_value(re.compile("fresh"))
    result = rewrite.input_value()
    for _ in range(20):
        rewrite.fill(result)
        for _ in range(rng.randint(1, 4)):
            change_at_random(page, rng)
        finished = rewrite.input_value()
        assert_whole_and_true(pairs := saved(page), finished)
        rewrite.fill(result)
        rewrite.fill(finished)
        assert saved(page) == pairs  # the way to the text makes no difference


def test_saving_again_takes_out_a_rejected_rewrite(page, server):
    rewrite = open_with(page, server)
    assert saved(page) == [FOOD, STAFF]
    page.get_by_label("cold → hot").uncheck()
    assert saved(page) == [STAFF]
    page.get_by_label("rude → friendly").uncheck()
    assert saved(page) == []
    press(page, "Undo")
    assert stored_pairs(page) == [STAFF]

    page.get_by_label("Your text").fill("We paid.")  # which the model leaves alone
    expect(rewrite).to_have_value("We paid.")
    rewrite.fill("We gladly paid.")
    assert saved(page) == [STAFF, ("We paid.", "We gladly paid.")]
    press(page, "Reset")
    assert saved(page) == [STAFF]


def test_saving_while_it_works_waits_for_the_latest_text(page, server):
    open_with(page, server).fill("The food was tasty. The staff were friendly.")
    held = []
    page.route("**/transfer", lambda route: held.append(route))
    for source, answer, report in [
        ("Bad bread.", "abort", "has no result"),
        ("Bad soup.", "continue_", "Saved 1"),
    ]:
        with page.expect_request("**/transfer"):
            page.get_by_label("Your text").fill(source)
        press(page, "Save as pairs")
        assert stored_pairs(page) == []
        getattr(held.pop(), answer)()
        expect(page.locator("#done")).to_contain_text(report)
    assert stored_pairs(page) == [("Bad soup.", "Good soup.")]


def test_a_double_click_removes_one_pair_and_each_removal_can_be_undone(page, server):
    open_with(page, server, f"{SOURCE} The soup was bad.", f"{RESULT} The soup was good.")
    pairs = saved(page)
    page.get_by_text("3 pairs of negative and positive").click()
    remove = page.get_by_role("button", name="Remove", exact=True).first
    page.evaluate("document.body.style.paddingBottom = '100vh'")  # or the page scrolls as it gets shorter
    remove.dblclick()
    assert stored_pairs(page) == pairs[1:]
    press(page, "Remove all")
    assert stored_pairs(page) == []
    press(page, "Undo")
    assert stored_pairs(page) == pairs[1:]
    press(page, "Undo")
    assert stored_pairs(page) == pairs
    expect(page.locator("#files li")).to_have_count(3)


def test_what_an_earlier_version_stored_in_the_browser_is_still_there(page, server):
    old = [("We paid.", "We gladly paid."), ("Awful place.", "Lovely place.")]
    pairs = [{"source": source, "text": text, "from": "negative", "to": "positive"} for source, text in old]
    decision = {"source": FOOD[0], "occurrence": 0, "edits": [], "written": "Tasty food.", "to": "positive"}
    stored = [
        ("localStorage", "pairs", pairs),
        ("localStorage", "settings", {"to": "positive", "strength": 0.7, "keep": "rude"}),
        ("sessionStorage", "text", f"{SOURCE} We paid."),
        ("sessionStorage", "decisions", [decision]),
    ]
    for storage, name, value in stored:
        page.add_init_script(f"{storage}.setItem('restyle.{name}', JSON.stringify({json.dumps(value)}))")
    page.goto(server.url)
    expect(page.locator("#rewrite")).to_have_value("Tasty food. The staff were rude. We paid.")
    expect(page.locator("#files li")).to_have_count(2)
    assert saved(page) == [*old, (FOOD[0], "Tasty food.")]
