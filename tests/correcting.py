"""What a person does on the page, for its tests."""

from playwright.sync_api import expect

SOURCE = "The food was cold. The staff were rude."
RESULT = "The food was hot. The staff were friendly."


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def open_with(page, server, source=SOURCE, result=RESULT):
    """Gives the box with the result."""
    page.goto(server.url)
    page.get_by_label("Your text").fill(source)
    expect(page.locator("#rewrite")).to_have_value(result)
    return page.locator("#rewrite")


def select(page, start, end=None):
    """Puts the caret or a selection in the result."""
    script = "(box, [start, end]) => { box.focus(); box.setSelectionRange(start, end ?? start); }"
    page.locator("#rewrite").evaluate(script, [start, end])


def stored_pairs(page):
    pairs = page.evaluate("JSON.parse(localStorage.getItem('restyle.pairs')) ?? []")
    return [(pair["source"], pair["text"]) for pair in pairs]
