import shutil

import pytest
from playwright.sync_api import sync_playwright

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH"),
]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), timeout=180_000)


@pytest.fixture
def page(browser):
    """It fails the test if a script breaks, or if anything but the report itself is asked for."""
    page, faults = browser.new_page(offline=True), []
    page.set_default_timeout(120_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url.endswith("/index.html") or faults.append(request.url))
    yield page
    page.close()
    assert not faults


def test_explorer_and_direction_switch(page, comparison):
    page.goto((comparison / "index.html").as_uri())
    page.select_option("#direction", "positive → negative")
    assert page.locator(".board:visible tr.ours .joint-column").first.inner_text().startswith("80.0")

    page.select_option("#system", "short")
    page.select_option("#result", "fluency")
    assert page.inner_text("#count") == "Sentences 1 to 10 of 20"
    page.click("#next")
    assert page.inner_text("#count") == "Sentences 11 to 20 of 20"

    page.fill("#search", "CASE42")
    assert page.locator(".rewrite ins").all_inner_texts() == ["way0 edit2"]
    assert page.locator(".rewrite .tag").all_inner_texts() == ["not fluent"]
    page.click(".rewrite summary")
    assert page.locator(".rewrite li").all_inner_texts() == ["a step of short", "a retrieved sentence"]

    page.select_option("#result", "meaning")
    assert page.inner_text("#count") == "Nothing matches"


def test_markup_stays_text_and_a_phone_needs_no_sideways_scrolling(page, awkward):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto((awkward / "index.html").as_uri())
    first, second = page.locator(".case").all()[:2]
    assert "<script>window.ran = 1</script>" in first.locator(".source p").inner_text()
    assert "<img src=x" in first.locator("ins").first.inner_text()
    assert "(empty)" in second.inner_text()
    assert page.evaluate("window.ran") is None
    assert page.evaluate("document.documentElement.scrollWidth") == 360
