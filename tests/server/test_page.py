import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 360, "height": 800})
    urls, errors = [], []
    page.on("request", lambda request: urls.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: "Security Policy" in message.text and errors.append(message.text))
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.close()
    assert errors == []
    assert all(url.startswith("http://127.0.0.1:") for url in urls)


def test_each_control_changes_the_rewrite(page, server):
    page.goto(server.url)
    rewrite = page.locator("#rewrite")
    page.get_by_label("Text").fill("The staff were rude, but the soup was hot and the bread was stale.")
    expect(rewrite).to_have_text("The staff were friendly, but the soup was hot and the bread was fresh.")
    expect(page.locator("#edits li")).to_have_text(["the opposite of rude", "the opposite of stale"])
    page.get_by_label("Words to keep").fill("stale, ")
    expect(rewrite).to_have_text("The staff were friendly, but the soup was hot and the bread was stale.")
    page.get_by_label("Text").fill("The soup was hot.")
    expect(page.locator("#verdict")).to_contain_text("Already positive")
    page.get_by_label("negative").check()
    expect(rewrite).to_have_text("The soup was cold.")
    page.get_by_label("Strength").fill("0")
    expect(rewrite).to_have_text("The soup was hot.")
    expect(page.locator("#edits")).to_be_hidden()


def test_emoji_do_not_shift_the_edits_and_markup_stays_text(page, server):
    page.goto(server.url)
    start = "👩‍🍳🍕 <img src=x onerror=alert(1)> <b>The soup</b> was "
    page.get_by_label("Text").fill(f"{start}cold 😀.")
    expect(page.locator("#diff")).to_have_text(f"{start}coldhot 😀.")
    expect(page.locator("#diff del")).to_have_text("cold")
    assert page.locator("main img, main b").count() == 0


def test_the_quality_and_the_problems_are_shown(page, sample_workspace, start_server, tmp_path):
    with start_server(tmp_path, "--model", sample_workspace / "data/models/graft") as server:
        page.goto(server.url)
        page.get_by_label("Text").fill("The staff were rude.")
        expect(page.locator("#verdict")).to_contain_text(re.compile(r"1 edit\. Quality: \d\d%"))
        page.get_by_label("Text").fill("Das Essen war leider kalt.")
        expect(page.locator("#verdict")).to_contain_text("so it cannot tell")


def test_a_refusal_is_shown(page, server):
    page.goto(server.url)
    page.get_by_label("Text").fill("Rude.")
    page.get_by_label("Words to keep").fill("a" * 201)
    expect(page.get_by_role("alert")).to_contain_text("at most 200 characters")
    expect(page.locator("#result")).to_be_hidden()


def test_the_page_asks_for_the_token(page, locked_server):
    page.goto(locked_server.url)
    page.get_by_label("Text").fill("Rude staff.")
    page.get_by_label("Token").fill("wrong €")
    expect(page.get_by_role("alert")).to_contain_text("not this server's token")
    page.get_by_label("Token").fill("open-sesame")
    expect(page.locator("#rewrite")).to_have_text("Friendly staff.")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_the_api_docs_need_nothing_from_elsewhere(page, server):
    page.goto(f"{server.url}/docs")
    expect(page.locator("h2")).to_contain_text(["POST /transfer", "GET /health", "Edit", "Rewrite"])
    expect(page.locator("main")).to_contain_text("At most 256 items. Each at most 100000 characters.")
