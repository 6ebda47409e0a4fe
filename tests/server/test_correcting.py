"""Putting a result right on the page, and taking the corrections away."""

import csv

import pytest
from browsing import needs_chromium
from correcting import RESULT, SOURCE, open_with, press, select, stored_pairs
from playwright.sync_api import expect

from restyle.corpora.dataset import Origin
from restyle.corpora.paired import pair_records
from restyle.corpora.settings import DataConfig
from restyle.files.spreadsheets import csv_cell

pytestmark = [pytest.mark.slow, needs_chromium]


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


def test_a_word_is_kept_in_a_sentence_that_was_corrected(page, server):
    rewrite = open_with(page, server, "The cold soup was bad and stale.", "The hot soup was good and fresh.")
    keep = page.get_by_label("Words to keep")
    page.get_by_label("cold → hot").uncheck()
    keep.fill("stale")
    expect(rewrite).to_have_value("The cold soup was good and stale.")
    rewrite.fill("The cold soup was really good and stale.")
    keep.fill("BAD")
    expect(rewrite).to_have_value("The cold soup was really bad and fresh.")


def test_a_correction_stays_while_the_person_goes_on_typing_their_text(page, server):
    rewrite, text = open_with(page, server), page.get_by_label("Your text")
    page.get_by_label("cold → hot").uncheck()
    rewrite.fill(corrected := "The food was cold. The staff were so kind.")
    for more in [".", "5", " 5", "a", " a"]:
        text.fill(SOURCE + more)
        expect(rewrite).to_have_value(corrected + more)
    text.fill(f"{SOURCE} and the soup was bad")
    expect(rewrite).to_have_value(f"{corrected} and the soup was good")
    text.fill("The food was cold.The staff were rude, sadly, and bad!")
    expect(rewrite).to_have_value("The food was cold.The staff were so kind, sadly, and good!")


def test_a_typed_wording_is_set_aside_while_its_sentence_is_changed(page, server):
    rewrite, text = open_with(page, server), page.get_by_label("Your text")
    rewrite.fill("The food was tasty. The staff were friendly.")
    text.fill("The soup was cold. The staff were rude.")
    expect(rewrite).to_have_value("The soup was hot. The staff were friendly.")
    page.get_by_label("rude → friendly").uncheck()
    page.reload()
    page.get_by_text("Your earlier wordings (1)").click()
    expect(page.get_by_text("The food was tasty.")).to_be_visible()
    text.fill(SOURCE)
    expect(rewrite).to_have_value("The food was tasty. The staff were rude.")
    expect(page.locator("#set-aside")).to_be_hidden()


def test_what_is_typed_in_the_result_while_it_works_stays(page, server):
    rewrite, held = open_with(page, server), []
    page.route("**/transfer", lambda route: held.append(route))
    with page.expect_request("**/transfer"):
        page.get_by_label("Your text").fill(f"Bad soup. {SOURCE}")
    select(page, len("The food was "))
    page.keyboard.type("nice ")
    held.pop().continue_()
    expect(page.locator("#working")).to_be_hidden()
    page.keyboard.type("and ")
    expect(rewrite).to_have_value("Good soup. The food was nice and hot. The staff were friendly.")


def test_undo_all_takes_the_models_edits_out_of_a_typed_sentence_and_leaves_the_typing(page, server):
    rewrite = open_with(page, server)
    for typed, undone in [
        ("The food was really hot. The staff were kind.", "The food was really cold. The staff were kind."),
        ("Our food was hot, and the staff were friendly", "Our food was cold, and the staff were rude"),
    ]:
        rewrite.fill(typed)
        press(page, "Undo all")
        expect(rewrite).to_have_value(undone)
        page.reload()
        expect(rewrite).to_have_value(undone)
        press(page, "Accept all")
        expect(rewrite).to_have_value(typed)


def test_an_undone_deletion_comes_back_once_and_only_beside_the_models_words(page, server):
    cases = [  # the model's text, as it was typed over, with the model's edits undone, and the two together
        ("It was good.", "It was very good.", "It was not good.", "It was not very good."),
        ("It was good.", "It was not at all good.", "It was not good.", "It was not at all good."),
        ("I like it.", "", "Sadly, I like it. Not!", ""),
        ("I like it.", "We loved the place!", "Sadly, I like it. Not!", "We loved the place!"),
    ]
    page.goto(server.url)
    script = (
        "cases => import('./static/diff.js').then(({ merged }) => cases.map((texts) => merged(...texts)))"
    )
    assert page.evaluate(script, [list(case[:3]) for case in cases]) == [case[3] for case in cases]


def test_clear_and_reset_can_be_undone(page, server):
    rewrite, text = open_with(page, server), page.get_by_label("Your text")
    rewrite.fill(corrected := "The food was tasty. The staff were friendly.")
    press(page, "Reset")
    expect(rewrite).to_have_value(RESULT)
    press(page, "Undo")
    expect(rewrite).to_have_value(corrected)

    page.get_by_role("button", name="Clear").dblclick()
    text.fill("Bad soup.")
    expect(rewrite).to_have_value("Good soup.")
    press(page, "Undo")
    expect(text).to_have_value(f"{SOURCE}\n\nBad soup.")
    expect(rewrite).to_have_value(f"{corrected}\n\nGood soup.")


def test_a_corrected_result_can_be_copied_and_saved_after_the_server_has_stopped(page, graft, serve):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(url := serve(graft))
    page.get_by_label("Your text").fill("The room was dirty.")
    page.locator("#rewrite").fill("The room was spotless.")
    serve.stop(url)
    page.get_by_label("Your text").fill("The room was dirty. We left.")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    expect(page.get_by_text("from before your latest change")).to_be_visible()
    press(page, "Copy")
    expect(page.locator("#done")).to_have_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()") == "The room was spotless."
    press(page, "Save as pairs")
    assert stored_pairs(page) == [("The room was dirty.", "The room was spotless.")]


def test_a_draft_keeps_to_the_rewrite_and_to_whatever_is_typed(page, server, graft):
    texts = [
        "Bad.The room was dirty.😀 Dr. Lee was rude!\n\n\tthe food was not good . ",
        " Rude",
        "We came. ?",
    ]
    rewrites = [
        rewrite.to_dict(alternatives=True) for rewrite in graft.transfer_many(texts, "positive", strength=1)
    ]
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
              draft.retype(text);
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
        assert list(csv.reader(file))[1:] == [[csv_cell(cell, prose=True) for cell in row] for row in pairs]
    records = [
        record
        for record in pair_records([path], Origin(), DataConfig())
        if (record.label, record.target) == ("negative", "positive")
    ]
    assert [[record.text, *record.references] for record in records] == pairs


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
    page.get_by_role("button", name="Remove all").first.click()
    expect(page.locator("#files summary")).to_have_text(files[1:])
