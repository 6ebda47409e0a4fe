"""Asking for a rewrite on the page: its controls, what it remembers, and what it says of faults."""

import pytest
from browsing import needs_chromium
from fake_model import OPPOSITES, TableRewriter, editing
from playwright.sync_api import expect
from staged_model import POISON

pytestmark = [pytest.mark.slow, needs_chromium]


def open_with_clock_stopped(page, url):
    page.clock.install(time=0)
    page.goto(url)
    expect(page.locator("#target")).to_be_visible()  # or its first request would time out
    page.clock.pause_at(10_000)


def test_each_control_changes_the_rewrite_and_outlasts_a_reload(page, server):
    page.goto(server.url)
    text, rewrite = page.get_by_label("Your text"), page.locator("#rewrite")
    text.fill("The staff were rude, but the soup was hot and the bread was stale.")
    expect(rewrite).to_have_value("The staff were friendly, but the soup was hot and the bread was fresh.")
    page.get_by_label("Words to keep").fill("stale, good, ")
    expect(rewrite).to_have_value("The staff were friendly, but the soup was hot and the bread was stale.")
    text.fill("The good soup was hot.")
    expect(page.locator("#verdict")).to_contain_text("Already positive")
    page.get_by_role("radio", name="negative").check()
    page.reload()
    expect(rewrite).to_have_value("The good soup was cold.")
    page.get_by_label("Strength").fill("0")
    page.reload()
    expect(rewrite).to_have_value("The good soup was hot.")
    expect(page.locator("#changes")).to_be_hidden()
    page.get_by_role("button", name="Clear").click()
    expect(text).to_have_value("")
    expect(page.locator("#result")).to_be_hidden()


@pytest.mark.parametrize("evidence", [False, True])
def test_evidence_and_steps_are_offered_only_if_the_server_gives_them(page, serve, evidence):
    page.goto(serve(editing(TableRewriter(OPPOSITES)), evidence=evidence))
    page.get_by_label("Your text").fill("Rude staff, stale bread.")
    expect(page.locator("#rewrite")).to_have_value("Friendly staff, fresh bread.")
    summaries = ["Evidence", "How the model got there"] if evidence else ["How sure the model is"]
    expect(page.locator("#result summary:visible")).to_have_text(summaries)
    lines = ["the opposite of rude", "the opposite of stale", "swapped 2"] if evidence else []
    expect(page.locator(".evidence li, #steps li")).to_have_text(lines)


def test_each_tab_keeps_its_settings_and_a_new_one_starts_from_the_latest(page, server):
    page.goto(server.url)
    page.get_by_label("Your text").fill("Rude staff, hot soup.")
    expect(page.locator("#rewrite")).to_have_value("Friendly staff, hot soup.")
    other = page.context.new_page()
    other.goto(server.url)
    other.get_by_role("radio", name="negative").check()
    other.get_by_label("Words to keep").fill("rude")
    third = page.context.new_page()
    third.goto(server.url)
    expect(third.get_by_role("radio", name="negative")).to_be_checked()
    page.reload()
    expect(page.get_by_role("radio", name="positive")).to_be_checked()
    expect(page.locator("#rewrite")).to_have_value("Friendly staff, hot soup.")
    other.reload()
    expect(other.get_by_role("radio", name="negative")).to_be_checked()


def test_the_keys_rewrite_at_once_and_copy_the_result_of_the_latest_text(page, server):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    open_with_clock_stopped(page, server.url)  # so the pause after typing never ends by itself
    page.get_by_label("Your text").fill("Rude staff.")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#rewrite")).to_have_value("Friendly staff.")
    page.get_by_label("Your text").fill("Cold soup.")
    page.keyboard.press("Control+Shift+Enter")
    page.clock.run_for(1000)
    expect(page.locator("#done")).to_have_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()") == "Hot soup."

    page.locator("#rewrite").fill("Warm soup.")
    page.evaluate("() => { navigator.clipboard.writeText = undefined; }")  # as over HTTP from elsewhere
    page.get_by_role("button", name="Copy").click()
    expect(page.locator("#done")).to_have_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()") == "Warm soup."


def test_it_shows_that_it_works_gives_up_in_time_and_tries_again(page, server):
    open_with_clock_stopped(page, server.url)
    page.route("**/transfer", lambda route: None)  # never answered
    alert, retry = page.get_by_role("alert"), page.get_by_role("button", name="Try again")
    page.get_by_label("Your text").fill("Rude staff.")
    with page.expect_request("**/transfer"):
        page.clock.run_for(3000)
    expect(page.locator("#working")).to_contain_text("Working… 3 s")
    with page.expect_event("requestfailed"):  # the connection is closed, for the server to see
        page.clock.run_for(27_000)
    expect(alert).to_contain_text("no answer in 30 seconds")
    expect(page.locator("#working")).to_be_hidden()

    with page.expect_request("**/transfer"):
        retry.click()
    page.clock.run_for(59_000)
    with page.expect_event("requestfailed"):
        page.get_by_role("button", name="Stop").click()
    expect(alert).to_have_text("You stopped it.")

    page.route("**/transfer", lambda route: route.abort(), times=1)
    retry.click()
    expect(alert).to_contain_text("does not answer")
    page.unroute("**/transfer")
    retry.click()
    expect(page.locator("#rewrite")).to_have_value("Friendly staff.")
    expect(alert).to_be_hidden()


def test_limits_and_faults_are_told_in_plain_words(page, server):
    page.goto(server.url)
    text, keep, alert = page.locator("#text"), page.locator("#keep"), page.locator("[role=alert]")
    text.fill(f"The {POISON} was bad.")
    expect(alert).to_have_text("The model broke down on this text. The server's log says where.")
    keep.fill("a" * 201)
    expect(alert).to_contain_text("A word or phrase to keep can have at most 200 characters.")
    keep.fill("a,b，c、" * 86)
    expect(alert).to_have_text("You have listed 258 words to keep, and the most is 256.")
    keep.fill("🍕" * 200)  # each is one character
    text.fill("Rude staff.")
    expect(page.locator("#rewrite")).to_have_value("Friendly staff.")
    text.fill("Rude.".ljust(100_001))
    expect(alert).to_contain_text("Your text has 100,001 characters, and the most is 100,000.")
    expect(page.locator("#result")).to_be_hidden()
    expect(page.locator("#retry")).to_be_hidden()


def test_more_strength_is_offered_only_where_it_helps(page, graft, serve, monkeypatch):
    def is_strongest(request):
        return (request.post_data_json or {}).get("strength") == 1

    page.goto(serve(graft))
    text, verdict, offer = page.locator("#text"), page.locator("#verdict"), page.locator("#stronger")
    with page.expect_request_finished(is_strongest):
        text.fill("We had the soup.")
    expect(verdict).to_contain_text("no style here to turn")
    expect(offer).to_be_hidden()
    text.fill("Das Essen war leider kalt.")
    expect(verdict).to_contain_text("so it cannot tell")
    page.get_by_label("Strength").fill("0")
    text.fill("The room was dirty.")
    offer.click()
    expect(verdict).to_contain_text("Rewritten with 1 edit. The chance that a reader accepts it is")
    expect(page.get_by_label("Strength")).to_have_value("0.75")

    monkeypatch.setattr(graft, "method", "checkpoint")  # which has no strength
    page.keyboard.press("Control+Enter")
    expect(page.get_by_label("Strength")).to_be_hidden()


def test_the_page_asks_for_the_token_once_and_the_docs_then_name_the_styles(page, locked_server):
    page.goto(locked_server.url)
    page.get_by_label("Your text").fill("Rude staff.")
    page.get_by_label("Token").fill("wrong €")
    expect(page.get_by_role("alert")).to_contain_text("not this server's token")
    page.get_by_label("Token").fill("open-sesame")
    page.reload()
    expect(page.locator("#rewrite")).to_have_value("Friendly staff.")
    expect(page.get_by_role("alert")).to_be_hidden()
    lasting = page.evaluate("JSON.stringify(localStorage)")
    assert "sesame" not in lasting and "staff" not in lasting

    page.get_by_role("link", name="API").click()
    expect(page.locator("#curl")).to_contain_text('"to": "positive"')
    expect(page.locator("h2")).to_contain_text(["POST /transfer", "GET /health", "Edit", "Rewrite"])
    expect(page.locator("main")).to_contain_text("At most 256 items. Each at most 100000 characters.")
