"""Putting a result right on the page, and taking the corrections away."""

import csv

import pytest
from browsing import needs_chromium
from playwright.sync_api import expect

from restyle.corpora.dataset import Origin
from restyle.corpora.paired import pair_records
from restyle.files.spreadsheets import csv_cell

pytestmark = [pytest.mark.slow, needs_chromium]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_each_edit_is_accepted_or_undone_whatever_emoji_and_markup_are_there(page, server):
    page.goto(server.url)
    start, rewrite = "👩‍🍳🍕 <img src=x onerror=alert(1)> <b>The soup</b> was ", page.locator("#rewrite")
    page.get_by_label("Your text").fill(f"{start}cold 😀 and bad.\n\nRude staff.")
    expect(page.locator(".diff")).to_have_text([f"{start}coldhot 😀 and badgood.", "RudeFriendly staff."])
    assert page.locator("main img, main b").count() == 0
    page.get_by_label("cold → hot").press("Space")
    expect(page.get_by_label("cold → hot")).to_be_focused()
    expect(rewrite).to_have_value(f"{start}cold 😀 and good.\n\nFriendly staff.")
    expect(page.locator("#verdict")).to_contain_text("The model has not checked it")
    press(page, "Undo all")
    expect(rewrite).to_have_value(f"{start}cold 😀 and bad.\n\nRude staff.")
    press(page, "Accept all")
    expect(rewrite).to_have_value(f"{start}hot 😀 and good.\n\nFriendly staff.")
    expect(page.locator("#verdict")).to_contain_text("Rewritten with 3 edits")

    page.get_by_label("Your text").fill("Bad soup. " * 51)
    press(page, "Show more (1 left)")
    page.get_by_label("Bad → Good").last.uncheck()
    page.reload()
    expect(rewrite).to_have_value("Good soup. " * 50 + "Bad soup. ")


def test_another_wording_and_a_typed_one_outlast_changes_to_the_rest_of_the_text(page, graft, serve):
    page.goto(serve(graft))
    source, rewrite = "Hi 🍕. The room was dirty. The waiter was slow.", page.locator("#rewrite")
    page.get_by_label("Your text").fill(source)
    page.get_by_text("Other wordings (2)").first.click()
    page.get_by_label("The room was wonderful.").check()
    expect(page.get_by_label("dirty → wonderful")).to_be_checked()
    rewrite.press("Control+End")
    rewrite.press("Backspace")
    rewrite.press_sequentially(" too.")
    expect(page.locator(".diff ins")).to_have_text(["wonderful", "great too."])

    page.get_by_label("Your text").fill(f"The food was not good.\n{source}")
    page.reload()
    opening = "The food was good.\nHi 🍕. The room was"
    expect(rewrite).to_have_value(f"{opening} wonderful. The waiter was great too.")
    page.get_by_role("button", name="Reset").first.click()
    expect(rewrite).to_have_value(f"{opening} great. The waiter was great too.")


def test_a_draft_keeps_to_the_rewrite_and_to_whatever_is_typed(page, server, graft):
    texts = [
        "Bad.The room was dirty.😀 Dr. Lee was rude!\n\n\tthe food was not good . ",
        " Rude",
        "We came. ?",
    ]
    rewrites = [own.to_dict(alternatives=True) for own in graft.transfer_many(texts, "positive", strength=1)]
    page.goto(server.url)
    faults = page.evaluate(
        """async (rewrites) => {
          const { Draft } = await import("./static/draft.js");
          const faults = [];
          for (const rewrite of rewrites) for (let at = 0; at <= rewrite.text.length; at++)
            for (const [cut, typed] of [[0, " "], [0, "x"], [1, ""], [9, ". A"], [999, ""]]) {
              const [draft, again] = [new Draft(rewrite), new Draft(rewrite)];
              const text = rewrite.text.slice(0, at) + typed + rewrite.text.slice(at + cut);
              if (draft.text !== rewrite.text) return [draft.text];
              if (text === rewrite.text) continue;
              draft.retype(text, at + typed.length);
              again.redo(draft.decisions);
              const source = draft.parts.map((part) => part.source).join("");
              if (draft.text !== text || again.text !== text || source !== rewrite.source) faults.push(text);
            }
          return faults;
        }""",
        rewrites,
    )
    assert faults == []


def test_corrections_download_as_pairs_that_init_reads_and_a_spreadsheet_does_not_run(page, server, tmp_path):
    page.goto(server.url)
    text, rewrite = page.get_by_label("Your text"), page.locator("#rewrite")
    text.fill('The crème brûlée was "bad", sadly. We paid.\n=1+1 is bad.\nThe staff were rude.')
    expect(page.locator(".diff")).to_have_count(3)
    press(page, "Save as pairs")
    rewrite.fill(rewrite.input_value().replace("friendly", "kind; 很好"))
    press(page, "Save as pairs")  # replaces the sentence's first pair
    text.fill("The soup was hot. The bread was fresh.")
    page.get_by_role("radio", name="negative").check()
    expect(rewrite).to_have_value("The soup was cold. The bread was stale.")
    press(page, "Save as pairs")
    page.reload()
    page.get_by_text("5 pairs of negative and positive").click()
    page.get_by_role("button", name="Remove", exact=True).last.click()
    with page.expect_download() as download:
        press(page, "Download CSV")
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    expect(page.locator("#files pre")).to_contain_text(path.name)

    pairs = [
        ['The crème brûlée was "bad", sadly.', 'The crème brûlée was "good", sadly.'],
        ["=1+1 is bad.", "=1+1 is good."],
        ["The staff were rude.", "The staff were kind; 很好."],
        ["The soup was cold.", "The soup was hot."],
    ]
    with path.open(encoding="utf-8", newline="") as file:
        assert file.read(1) == "\ufeff"  # by which Excel knows UTF-8
        assert list(csv.reader(file))[1:] == [[csv_cell(own, prose=True) for own in row] for row in pairs]
    records = [
        own for own in pair_records([path], Origin()) if (own.label, own.target) == ("negative", "positive")
    ]
    assert [[own.text, *own.references] for own in records] == pairs


def test_with_three_styles_the_person_says_which_one_a_pair_starts_from(page, server):
    health = server.client.get("/health").json() | {"source_styles": ["negative", "plain", "positive"]}
    page.route("**/health", lambda route: route.fulfill(json=health))
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('it is full'); }")
    page.goto(server.url)
    page.get_by_label("Your text").fill("Rude staff.")
    press(page, "Save as pairs")
    page.locator("#source-style").select_option("plain")
    press(page, "Save as pairs")
    files = ["1 pair of negative and positive", "1 pair of plain and positive"]
    expect(page.locator("#files summary")).to_have_text(files)
    expect(page.locator("#done")).to_contain_text("download them before you leave")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove all").first.click()
    expect(page.locator("#files summary")).to_have_text(files[1:])
