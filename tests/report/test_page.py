import csv
import re

import pytest
from browsing import needs_axe, needs_chromium, serious_faults
from made_up_workspace import made_up_cases, write_workspace

from restyle.tasks.report.build import build

pytestmark = [pytest.mark.slow, needs_chromium]

PHONE = {"width": 390, "height": 800}
ON_PAPER = {"width": 680, "height": 1000}  # A4, within its margins
RANKING = ".board:visible [data-name=ranking]"
BACKWARDS = "positive → negative"


@pytest.fixture(scope="module")
def tab(browser):
    """Shared, since each new one costs a process."""
    tab = browser.new_page(offline=True)
    tab.set_default_timeout(120_000)
    return tab


@pytest.fixture
def page(tab, comparison):
    """It fails the test if a script breaks, or if anything but the report itself is asked for."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "request": lambda request: request.url.endswith("/index.html") or faults.append(request.url),
    }
    tab.goto("about:blank")
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.set_viewport_size({"width": 1280, "height": 720})
    tab.emulate_media(media="screen", color_scheme="light")
    tab.goto((comparison / "index.html").as_uri())
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not faults


def texts(page, selector):
    return page.locator(selector).all_inner_texts()


def copied(page, table):
    """Its rows of cells, as a spreadsheet would get them."""
    text = page.locator(f"{table} table").evaluate(
        "table => (getSelection().selectAllChildren(table), getSelection().toString())"
    )
    return [line.split("\t") for line in text.strip().splitlines()]


def downloaded(page, table, name):
    with page.expect_download() as download:
        page.locator(table).get_by_text(name, exact=True).click()
    return download.value.suggested_filename, download.value.path().read_text(encoding="utf-8-sig")


def too_wide(page, selector):
    return page.locator(f"{selector}:visible").evaluate_all(
        "all => all.filter(node => node.getBoundingClientRect().right > innerWidth + 1)"
        ".map(node => node.alt ?? node.parentNode.ariaLabel)"
    )


def test_it_opens_with_the_answer_and_then_good_and_bad_rewrites(page):
    assert page.inner_text("main > :first-child > :first-child") == "Ship tsst: it passes the release gate."
    assert re.match(
        r"A reader would accept about 90% of tsst's rewrites \(95% interval 8\d to 9\d\)",
        page.inner_text(".estimate"),
    )
    grounds = page.locator("#answer .pairs").first
    assert "calibrated on 300 labelled sentences" in grounds.inner_text()
    assert "No reader has checked them" in grounds.inner_text()
    assert (box := grounds.bounding_box())["y"] + box["height"] < page.viewport_size["height"]
    assert "synthetic" in page.inner_text("#answer .warnings")
    assert re.search(r"Made\s*\d{4}-\d\d-\d\d\s+Commit\s*none", page.inner_text("header"))
    assert texts(page, "#examples .after ins") == ["way0 edit1"] * 6
    assert [text.split("\n")[:2] for text in texts(page, "#examples .about")[3:]] == [
        ["not fluent", "the model called it failed"]
    ] * 3

    source = texts(page, "#examples .before")[-1]
    page.locator("#examples a").last.click()
    assert texts(page, ".source p") == [source]
    assert page.locator("#explorer h2").bounding_box()["y"] < 200


def test_bold_is_only_the_best_and_a_copied_cell_is_one_figure(page):
    bold = page.locator(f"{RANKING} tbody tr > :nth-child(-n+4)").evaluate_all(
        "all => all.filter(node => getComputedStyle(node).fontWeight > 400).map(node => node.textContent)"
    )
    assert bold == ["90.0"]
    header, _, best, *_ = copied(page, RANKING)
    assert header[:6] == ["System", "Acceptable", "Acceptable low", "Acceptable high", "p", "Style"]
    assert best[0] == "tsst"
    assert float(best[2]) < float(best[1]) == 90 < float(best[3])

    page.check("#intervals")
    header, *rows = copied(page, RANKING)
    assert [float(row[header.index("Fluency high")]) <= 100 for row in rows] == [True] * 7


def test_a_table_sorts_and_downloads_as_it_is_shown(page, comparison):
    for name, suffix in (("CSV", "csv"), ("Markdown", "md"), ("LaTeX", "tex")):
        file = comparison / f"tables/ablations.{suffix}"
        saved_as, text = downloaded(page, "[data-name=ablations]", name)
        assert saved_as == file.name and re.search(r"Made: \d{4}.*Commit: none.*Left out", text)
        # Only a caption differs from the file's, or in CSV a last column.
        lines = zip(text.splitlines(), file.read_text().splitlines(), strict=True)
        assert sum(not ours.startswith(theirs) for ours, theirs in lines) <= (suffix == "tex")

    page.select_option("#direction", BACKWARDS)
    page.click(f"{RANKING} th[data-key=acceptable]")
    page.locator(f"{RANKING} th[data-key=acceptable] button").press("Enter")
    assert page.get_attribute(f"{RANKING} th[data-key=acceptable]", "aria-sort") == "ascending"
    systems = texts(page, f"{RANKING} tbody th")
    assert systems == ["wide", "copy", "short-k1", "short-no-bow", "tsst", "short", "human"]
    name, text = downloaded(page, RANKING, "CSV")
    assert name == "ranking-positive-to-negative.csv"
    assert [row["system"] for row in csv.DictReader(text.splitlines())] == systems
    assert "made up, 50 test sentences" in next(csv.DictReader(text.splitlines()))["about"]

    for _ in ("descending", "ascending"):
        page.click(f"{RANKING} th[data-key=speed]")
        assert texts(page, f"{RANKING} tbody th")[-2:] == ["human", "copy"]  # which have none


def test_a_search_keeps_the_other_systems_rewrites(page):
    page.fill("#search", "CASE42 edit2")
    assert len(texts(page, ".rewrite:visible")) == 7
    assert texts(page, ".rewrite ins mark") == ["edit2"]

    page.select_option("#system", "short")
    page.select_option("#result", "fluency")
    assert texts(page, ".rewrite:visible .tag") == ["not fluent"]
    page.click(".rewrite summary")
    assert texts(page, ".rewrite li:visible") == ["a step of short", "a retrieved sentence"]
    page.click("text=Other systems (6)")
    assert len(texts(page, ".rewrite:visible")) == 7

    page.select_option("#result", "meaning")
    assert page.inner_text("#count") == "Nothing matches"
    page.click("#clear")
    assert page.inner_text("#count") == "Sentences 1 to 8 of 100"


def test_the_judges_doubt_and_the_models_own_failure_each_have_a_filter(page):
    page.select_option("#system", "short")
    for result, count in (("doubted", 20), ("failed", 10), ("passed", 80)):
        page.select_option("#result", result)
        assert page.inner_text("#count").endswith(f"of {count}")


def test_any_apostrophe_finds_any_and_sorting_goes_by_the_unrounded_figure(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cases, speeds = made_up_cases(4), {"a": 1.02, "b": 1.04, "c": 1.03}
    cases[0]["source"], cases[1]["source"] = "It isn't here .", "It isn’t there ."
    systems = {name: {"method": "pto"} for name in speeds}
    build(write_workspace(tmp_path, cases, systems=systems, speeds=speeds, report={"resamples": 100}))
    page.goto((tmp_path / "reports/index.html").as_uri())
    assert page.inner_text(".verdict").startswith("Do not ship a.")
    assert "too few to tell" in page.inner_text("#answer") and "restyle serve" not in page.inner_text(
        "#answer"
    )
    for typed in ("isn’t", "isn't"):
        page.fill("#search", typed)
        assert texts(page, ".source mark") == ["isn't", "isn’t"]
    page.click(f"{RANKING} th[data-key=speed]")
    assert texts(page, f"{RANKING} tbody th")[:3] == ["b", "c", "a"]


def test_a_link_and_back_restore_controls_and_figures_together(page):
    def shown():
        controls = [page.input_value(f"#{name}") for name in ("direction", "explored-direction", "search")]
        return *controls, copied(page, RANKING)[2][1], page.inner_text("#count")

    start = shown()
    page.select_option("#direction", BACKWARDS)
    page.locator("#search").press_sequentially("case")
    page.click("#next")
    paged = (BACKWARDS, BACKWARDS, "case", "80.0", "Sentences 9 to 16 of 50")
    page.click("nav >> text=Charts")
    assert shown() == paged

    link = page.url
    page.goto("about:blank")
    page.go_back()
    assert shown() == paged
    for _ in ("the section", "the page", "the whole search"):
        page.go_back()
    assert shown() == (BACKWARDS, BACKWARDS, "", "80.0", "Sentences 1 to 8 of 50")
    page.go_back()
    assert shown() == start == ("", "", "", "90.0", "Sentences 1 to 8 of 100")

    page.goto("about:blank")
    page.goto(f"{link}&system=retired&sort-ranking=gone")
    assert shown() == paged
    assert 0 < page.locator("#charts h2").bounding_box()["y"] < 200


def test_charts_are_whole_on_a_phone_and_tables_on_paper(page):
    page.set_viewport_size(PHONE)
    assert len(texts(page, "img:visible")) == 7
    assert too_wide(page, "img") == []

    page.select_option("#direction", BACKWARDS)
    page.check("#intervals")
    page.set_viewport_size(ON_PAPER)
    page.emulate_media(media="print")
    assert too_wide(page, "table") == too_wide(page, "img") == []
    assert texts(page, ".board h3:visible") == [f"Leaderboard: {BACKWARDS}", f"Other measures: {BACKWARDS}"]


def test_markup_stays_text_and_a_phone_needs_no_sideways_scrolling(page, awkward):
    page.set_viewport_size(PHONE)
    page.goto((awkward / "index.html").as_uri())
    first, second = page.locator(".case").all()[:2]
    assert "<script>window.ran = 1</script>" in first.locator(".source p").inner_text()
    assert "<img src=x" in first.locator("ins").first.inner_text()
    assert "(empty)" in second.inner_text()

    page.select_option(
        "#direction", next(text for text in texts(page, "#direction option") if text[0] == "<")
    )
    page.fill("#search", "<img (")
    assert page.inner_text("#count") == "Nothing matches"
    page.fill("#search", "<img")
    assert page.inner_text("#count") == "Sentences 1 to 1 of 1"
    assert page.evaluate("window.ran") is None
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


@needs_axe
@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", PHONE["width"])])
def test_axe_finds_no_serious_fault(page, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    page.fill("#search", "case42")
    assert serious_faults(page) == []
