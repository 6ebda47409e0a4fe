"""The review page in Chromium, and its routes."""

import re
import shutil
import signal
from contextlib import contextmanager

import httpx
import pytest
from browsing import needs_axe, needs_chromium, serious_faults
from made_up_workspace import made_up_cases, write_workspace
from operating import RESTYLE, ROOT, started, wait_until
from playwright.sync_api import expect

from restyle.artifacts import layout
from restyle.metrics.ratings import export_sheets, read_key, read_ratings, store_ratings
from restyle.metrics.reading import Item, Standard, items_of, rows_of
from restyle.metrics.review import Review
from restyle.metrics.verdicts import read_verdicts
from restyle.server.review import create_review_app
from restyle.tasks.report.artifacts import Artifacts
from restyle.tasks.report.contents import Contents
from restyle.tasks.report.provenance import Provenance
from restyle.text.languages import language_named

ITEMS = [
    Item(f"The {thing} was awful.", f"The {thing} was great.", "negative", "positive", "train")
    for thing in ("soup", "room", "bread")
]
STANDARD = Standard({"positive": "Full of praise."}, "topic")
SYSTEMS = {"pto": {"method": "pto"}, "tsst": {"method": "tsst"}}


def browser_test(test):
    return pytest.mark.slow(needs_chromium(test))


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    (root := tmp_path / "workspace").mkdir()
    monkeypatch.chdir(root)
    return root


@pytest.fixture
def review(serve):
    def start(items=ITEMS, rater="ann", standard=STANDARD, scales=False):
        return serve.app(create_review_app(Review(items, rater, standard, scales=scales)))

    return start


def at(page, done):
    """The rewrite on show, once so many are done."""
    expect(page.locator("#count")).to_have_text(re.compile(rf"^{done} of"))
    return page.locator("#output").text_content()


def stored():
    return [(verdict.output, verdict.accepted, verdict.correction) for verdict in read_verdicts()]


@browser_test
def test_verdicts_by_keyboard_outlast_a_reload_and_can_be_undone(page, review):
    page.goto(review())
    first = at(page, 0)
    expect(page.locator("#output mark")).to_have_text("great")
    page.keyboard.press("a")
    second = at(page, 1)
    assert stored() == [(first, True, None)]

    page.keyboard.press("s")
    third = at(page, 1)
    assert third != second
    page.keyboard.press("c")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("differs")
    page.keyboard.type(" Sure, as usual.")  # with every shortcut's letter
    page.reload()
    expect(page.get_by_label("Your correction")).to_have_value(correction := f"{third} Sure, as usual.")
    page.keyboard.press("Enter")
    assert at(page, 2) == second
    page.keyboard.press("r")
    expect(page.locator("#tally")).to_have_text("You accepted 1, rejected 1 and corrected 1.")
    assert stored() == [(first, True, None), (third, False, correction), (second, False, None)]

    page.reload()
    at(page, 3)
    page.keyboard.press("u")
    assert at(page, 2) == second
    page.keyboard.press("u")
    assert at(page, 1) == third
    expect(page.get_by_label("Your correction")).to_have_value(correction)
    assert stored() == [(first, True, None)]
    page.keyboard.press("Escape")
    page.keyboard.press("a")
    at(page, 2)
    assert stored() == [(first, True, None), (third, True, None)]


@browser_test
def test_a_correction_outlasts_going_back_past_it(page, review):
    page.goto(review())
    at(page, 0)
    page.keyboard.press("a")
    second = at(page, 1)
    page.keyboard.type("c Truly.\n")
    for done in (2, 1):
        at(page, done)
        page.get_by_role("button", name="Undo").click()
    at(page, 0)
    page.keyboard.press("r")
    at(page, 1)
    expect(page.get_by_label("Your correction")).to_have_value(f"{second} Truly.")


@browser_test
def test_no_key_or_click_judges_a_rewrite_that_was_not_seen(page, review):
    page.goto(review())
    first, held = at(page, 0), []
    page.route("**/verdicts", lambda route: held.append(route))
    page.keyboard.down("a")
    page.keyboard.type("rsc")  # while the verdict is on its way
    assert (at(page, 0), len(held)) == (first, 1)
    held[0].continue_()
    second = at(page, 1)
    page.keyboard.down("a")  # still held
    page.keyboard.up("a")
    page.keyboard.press("Control+a")
    page.locator("#reject").dispatch_event("click", {"detail": 2})
    page.get_by_label("Use single keys").uncheck()
    page.keyboard.press("r")
    page.get_by_role("button", name="Skip").click()  # which a verdict on its way would block
    assert at(page, 1) not in (first, second)
    assert (len(held), stored()) == (1, [(first, True, None)])


@browser_test
def test_hostile_text_stays_text(page, review):
    text = '</p><img src=x onerror="window.hit=1"><script>window.hit=1</script> {{ 7*7 }} 🙂 &amp;\n'
    item = Item(f"{text}bad 寿司", f"{text}<b>good</b> 寿司", "negative", text, "test")
    page.goto(review([item], rater=text, standard=Standard({text: text}, "meaning")))
    assert at(page, 0) == item.output
    shown = [page.locator(f"#{name}").text_content() for name in ("source", "target", "description", "rater")]
    assert shown == [item.source, text, text, f"as {text}"]
    assert page.evaluate("[window.hit, document.querySelectorAll('img, b, body script').length]") == [None, 0]
    page.keyboard.press("c")
    expect(page.locator("#use")).to_contain_text("never trained on")
    page.get_by_label("Your correction").fill(correction := f"</textarea>{text}'; DROP TABLE verdicts")
    page.keyboard.press("Enter")
    at(page, 1)
    assert stored() == [(item.output, False, correction)]


@browser_test
def test_ratings_on_the_page_and_on_a_sheet_meet_in_the_report(page, review, root):
    params = write_workspace(root, made_up_cases(12), systems=SYSTEMS)
    items = items_of(["pto"], rows_of(["test"], 2, params.seed, small_start=False), "cpu", attempts=False)
    page.goto(review(items, scales=True))
    first = at(page, 0)
    page.keyboard.type("54a")
    expect(page.get_by_role("alert")).to_have_text("Rate the fluency first.")
    page.keyboard.press("Backspace")
    page.keyboard.type("55792a")  # 7 and 9 are off the scale
    at(page, 1)
    page.keyboard.type("3332r")
    at(page, 2)
    page.keyboard.press("u")
    at(page, 1)
    assert len(read_ratings()) == 1
    page.keyboard.type("1110r")
    at(page, 2)

    export_sheets(["pto"], 2, 1, params.seed, root / "sheets")
    good, bad = sorted(items, key=lambda item: item.output != first)
    store_ratings([{"rater": "bo", "item": item.code, "style": n} for item, n in ((good, 5), (bad, 1))])
    table = Contents(Artifacts(params), Provenance(params)).ratings
    assert [list(row.values()) for row in table.rows] == [["pto", 2, None, 3, 3, 3, 1, 50]]
    assert any("style 1.00" in note for note in table.notes)
    assert len(read_key()) == 2  # the sheet has the same items


@needs_axe
@browser_test
def test_axe_finds_no_serious_fault(page, review):
    page.goto(review(ITEMS[:1], scales=True))
    at(page, 0)
    page.keyboard.press("a")
    assert serious_faults(page) == []
    page.emulate_media(color_scheme="dark")
    page.keyboard.type("5552cx")
    assert serious_faults(page) == []
    page.keyboard.press("Enter")
    at(page, 1)
    assert serious_faults(page) == []


@contextmanager
def command(root, port):
    arguments = (
        "ratings",
        "review",
        *SYSTEMS,
        "--rows=test",
        "--sentences=3",
        "--rater=Ann",
        f"--port={port}",
    )
    with started(root, *RESTYLE, *arguments) as process:
        process.url = wait_until(lambda: re.search(r"http://\S+", process.log.read_text()), process)[0]
        yield process


@browser_test
def test_the_command_is_blind_and_a_kill_loses_no_verdict(page, root):
    cases = made_up_cases(12)
    same = [f"{case['source']} indeed" for case in cases]
    settings = {"systems": SYSTEMS, "release": {"system": "pto"}}
    write_workspace(root, cases, outputs=dict.fromkeys(SYSTEMS, same), **settings)
    (root / ".dvc").mkdir()
    shutil.copy(ROOT / ".dvc/config", root / ".dvc")
    with command(root, 0) as process:
        with page.expect_response("**/items") as answer:
            page.goto(process.url)
        assert not re.search("pto|tsst|changed|failed|quality", answer.value.text())
        expect(page.locator("#count")).to_have_text("0 of 3 done")  # not six
        first = at(page, 0)
        page.keyboard.press("a")
        second = at(page, 1)
        process.kill()
        process.wait()
    page.keyboard.press("r")
    expect(page.get_by_role("alert")).to_contain_text("This verdict is not saved.")
    assert (at(page, 1), stored()) == (second, [(first, True, None)])

    with command(root, process.url.rpartition(":")[2]) as process:
        assert "2 of 3 rewrites are left for ann" in process.log.read_text()
        page.keyboard.press("r")  # on the page that was never reloaded
        at(page, 2)
        process.send_signal(signal.SIGINT)
        process.wait(120)
        assert "Traceback" not in process.log.read_text()
    assert stored() == [(first, True, None), (second, False, None)]
    assert {(verdict.rater, verdict.split) for verdict in read_verdicts()} == {("ann", "test")}


def test_raters_get_their_own_order_and_progress():
    items = [ITEMS[0]._replace(output=f"Rewrite {number}.") for number in range(20)]
    ann, bo = (Review(items, rater, STANDARD, scales=False) for rater in ("ann", "bo"))
    assert list(ann.items.values()) not in (items, list(bo.items.values()))
    ann.record(items[0].code, True, None, {})
    assert (len(ann.done()), bo.done()) == (1, [])
    assert Review(items, "ann", STANDARD, scales=True).done() == []  # it still lacks its ratings


def test_rating_a_rewrite_keeps_its_earlier_correction():
    Review(ITEMS, "ann", STANDARD, scales=False).record(ITEMS[0].code, False, "Fine soup.", {})
    (rating := Review(ITEMS, "ann", STANDARD, scales=True)).record(ITEMS[0].code, False, None, {"style": 1})
    assert stored() == [(ITEMS[0].output, False, "Fine soup.")]
    rating.withdraw(ITEMS[0].code)
    assert (rating.done(), stored()) == ([], [(ITEMS[0].output, False, "Fine soup.")])


def test_in_a_script_without_spaces_only_the_changed_word_is_marked(serve):
    sitting = Review(
        [ITEMS[0]._replace(source="服务态度恶劣", output="服务态度友好")], "ann", STANDARD, scales=False
    )
    url = serve.app(create_review_app(sitting, language_named("zh")))
    [item] = httpx.get(f"{url}/items", trust_env=False, timeout=120).json()["items"]
    assert item["parts"][0] == ["服务态度", "恶劣", "友好"]


def test_bad_requests_are_refused_and_store_nothing(review):
    good = {"rater": "ann", "item": ITEMS[0].code, "accepted": False}
    rated = good | {"ratings": {"style": 6, "content": 1, "fluency": 1, "consistency": 1}}
    with httpx.Client(base_url=review(), trust_env=False, timeout=120) as client:
        for status, body, headers in [
            (400, good, {"Host": "example.com"}),
            (403, good, {"Sec-Fetch-Site": "cross-site"}),
            (415, good, {"Content-Type": "text/plain"}),
            (409, good | {"rater": "bo"}, {}),
            (409, good | {"item": "r0"}, {}),
            (409, rated, {}),
            (422, good | {"accepted": "no"}, {}),
            (422, good | {"correction": " "}, {}),
            (422, good | {"correction": ITEMS[0].output}, {}),
            (422, good | {"correction": "Fine.", "accepted": True}, {}),
        ]:
            assert client.post("/verdicts", json=body, headers=headers).status_code == status, (body, headers)
        assert client.get("/items", headers={"Host": "example.com"}).status_code == 400
        assert client.post("/withdrawals", json={}, headers={"Origin": "null"}).status_code == 403
        assert client.post(f"{review(scales=True)}/verdicts", json=rated).status_code == 422
        assert not layout.RATINGS.exists()

        layout.RATINGS.mkdir()
        layout.VERDICTS.write_text("half a file")
        assert "is damaged" in client.post("/verdicts", json=good).json()["detail"]
        assert layout.VERDICTS.read_text() == "half a file"
