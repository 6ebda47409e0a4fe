"""Both pages on a phone and a desktop, in each scheme of colours."""

import pytest
from browsing import needs_axe, needs_chromium, serious_faults

pytestmark = [pytest.mark.slow, needs_chromium]

BROKEN_WORDS = """() => {
  const broken = [], range = new Range();
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) for (const word of walker.currentNode.data.matchAll(/\\w[\\w.]*/g)) {
    range.setStart(walker.currentNode, word.index);
    range.setEnd(walker.currentNode, word.index + word[0].length);
    if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) broken.push(word[0]);
  }
  return broken;
}"""
SHAPE = "node => ['textDecorationLine', 'borderTopStyle'].map(name => getComputedStyle(node)[name])"


@pytest.fixture
def url(page, graft, serve):
    """Leaves the page with all that it can show of a result."""
    page.goto(url := serve(graft, evidence=True))
    text, rewrite = page.locator("#text"), page.locator("#rewrite")
    text.fill("We left.")
    page.locator("#clear").click()
    text.fill("We paid.")
    rewrite.fill("We gladly paid.")
    page.locator("#save").click()
    page.get_by_role("button", name="Remove all").click()
    text.fill("Unquestionably, the soup was cold and the staff were rude. The room was dirty.")
    page.locator("#save").click()
    page.locator("#files details").wait_for()
    page.locator("details").evaluate_all("all => all.forEach(details => details.open = true)")
    return url


def test_no_word_is_broken_and_the_diff_needs_no_colour(page, url):
    assert page.evaluate(BROKEN_WORDS) == []
    page.emulate_media(forced_colors="active")
    assert page.locator("del").first.evaluate(SHAPE) == ["line-through", "dashed"]
    assert page.locator("ins").first.evaluate(SHAPE) == ["underline", "solid"]
    page.goto(f"{url}/docs")
    assert page.evaluate(BROKEN_WORDS) == []


def faults_light_and_dark(page):
    page.emulate_media(color_scheme="light")
    light = serious_faults(page)
    page.emulate_media(color_scheme="dark")
    return light + serious_faults(page)


@needs_axe
@pytest.mark.parametrize("width", [390, 1280])
def test_axe_finds_no_serious_fault(page, url, width):
    page.set_viewport_size({"width": width, "height": 800})
    assert faults_light_and_dark(page) == []
    page.route("**/transfer", lambda route: route.abort())
    page.locator("#text").fill("The staff were rude.")
    page.locator("#retry").wait_for()
    assert faults_light_and_dark(page) == []
    page.goto(f"{url}/docs")
    assert serious_faults(page) == []
