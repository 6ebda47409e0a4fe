"""Serving a style file with a mock teacher, and saving corrections into it."""

from types import SimpleNamespace

import httpx
import pytest
from browsing import needs_axe, needs_chromium, serious_faults
from chat_server import chat_server, failure, said
from playwright.sync_api import expect

from restyle.distillation.settings import ENDPOINT, MODEL
from restyle.server import app
from restyle.server.live import LiveModel
from restyle.styles.file import read_style

STYLE = """\
name: house  # ours
description: Plain and warm.
terms: {log in: sign in, simply: ""}
examples:
  - {before: Your order has been shipped., after: We shipped your order.}
"""
TEXT, REWRITE, CORRECTION = (
    "Your parcel has been collected.",
    "We collected your parcel.",
    "We have your parcel.",
)
EXAMPLE = {"before": TEXT, "after": CORRECTION}


@pytest.fixture
def teacher():
    with chat_server(lambda _: said(REWRITE)) as server:
        yield server


@pytest.fixture
def style(tmp_path):
    (path := tmp_path / "house.yaml").write_text(STYLE)
    return path


@pytest.fixture
def start(serve, style, teacher, monkeypatch):
    """The files are looked at only when a test says so, or a save does."""
    monkeypatch.setenv(MODEL, "mock")
    monkeypatch.setenv(ENDPOINT, teacher.url)
    monkeypatch.setattr(app, "WATCH_SECONDS", 3600)
    with httpx.Client(trust_env=False, timeout=120) as client:

        def start(**options):
            live = LiveModel([style])
            client.base_url = url = serve(live, **options)
            return SimpleNamespace(live=live, url=url, client=client)

        yield start


def rewrite_of(server, text=TEXT):
    return server.client.post("/transfer", json={"texts": [text]}).raise_for_status().json()["rewrites"][0]


@pytest.mark.slow
def test_the_command_serves_a_style_and_saves_into_it(tmp_path, start_server, style, teacher):
    options = ["--style", style.name, "--teacher", "mock", "--endpoint", teacher.url, "--edit"]
    with start_server(tmp_path, *options) as server:
        health = server.client.get("/health").json()
        assert (health["model"], health["styles"], health["has_strength"]) == ("house.yaml", ["house"], False)
        assert rewrite_of(server)["text"] == REWRITE
        assert server.client.post("/examples", json=EXAMPLE).json() == {"examples": 2}
        assert rewrite_of(server)["text"] == CORRECTION
        assert "POST /examples" in server.client.get("/docs").text
    assert style.read_text() == f"{STYLE}  - {{before: {TEXT}, after: {CORRECTION}}}\n"
    assert "parcel" not in server.log.read_text()


def test_the_file_and_its_table_are_followed_and_a_mistake_keeps_the_old_style(start, style, teacher):
    server, table = start(), style.with_name("pairs.csv")
    assert len(teacher.requests) == 1  # so a local one is loaded before anybody waits for it

    def after_writing(path, text):
        path.write_text(text)
        server.live.refresh()
        return rewrite_of(server)["text"], server.client.get("/health").json().get("problem", "")

    text, problem = after_writing(style, STYLE.partition("examples")[0] + "examples: pairs.csv\n")
    assert text == REWRITE and "house.yaml:4: there is no table" in problem
    assert after_writing(table, f"before,after\n{TEXT},{CORRECTION}\n") == (CORRECTION, "")
    assert after_writing(table, f"before,after\n{TEXT},Got it.\n") == ("Got it.", "")
    text, problem = after_writing(table, f"before,after\n{TEXT},\n")
    assert text == "Got it." and "pairs.csv:2: the text after is empty" in problem
    text, problem = after_writing(style, "name: [")
    assert text == "Got it." and "house.yaml:1: this is not YAML" in problem
    assert teacher.asked()[1:] == [TEXT]  # neither a reload nor a corrected text asks it


def test_whatever_is_saved_is_the_next_rewrite(start, style):
    server = start(edit=style)
    for before, after in [
        ("It's here.  Come in.", "It’s here. Come in."),
        ("It’s here.  Come in.", "Come in."),
        ("It's here.  Come in.", "It's in.\n\nCome by at 5."),
        ("See **page 2**.", "See [page 3](three.md)."),
    ]:
        server.client.post("/examples", json={"before": before, "after": after}).raise_for_status()
        rewrite = rewrite_of(server, before)
        assert (rewrite["text"], rewrite["status"]) == (after, "changed")


def test_a_teacher_that_cannot_be_asked_is_named_at_the_start(start, teacher, caplog):
    teacher.reply = lambda _: failure(404)
    assert start().client.get("/health").json()["status"] == "degraded"
    assert "404" in caplog.text


def test_without_edit_there_is_no_route_and_no_control(start, style):
    client = start().client
    assert client.post("/examples", json=EXAMPLE).status_code == 404
    assert "/examples" not in client.get("/openapi.json").text
    assert "Save as example" not in client.get("/").text
    assert style.read_text() == STYLE


def test_only_a_program_or_the_servers_own_page_may_save(start, style):
    server = start(edit=style)

    def status(**headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        return server.client.post("/examples", json=EXAMPLE, headers=headers).status_code

    assert status(host="elsewhere.example") == 400
    assert status(content_type="text/plain") == 415
    assert [
        status(origin=origin) for origin in ("http://elsewhere.example", "http://127.0.0.1:1", "null")
    ] == [403] * 3
    assert status(origin=server.url, sec_fetch_site="same-site") == 403
    assert style.read_text() == STYLE
    assert status(origin=server.url) == 200
    assert status(origin="https://proxy.example", sec_fetch_site="same-origin") == 200

    server = start(edit=style, token="open-sesame")
    assert [status(), status(authorization="Bearer wrong")] == [401, 401]
    assert status(authorization="Bearer open-sesame") == 200


def test_a_correction_that_the_style_cannot_take_is_refused_with_the_reason(start, style):
    client = start(edit=style).client
    for fields, cause in [
        ({"after": "Log in, Maria."}, "has 'log in', which the style forbids: write 'sign in'"),
        ({"before": "Maria " * 200}, "and the limit is 1,000"),
        ({"after": ""}, "the correction is empty"),
        ({"after": 1}, "after: Input should be a valid string"),
        ({"path": "Maria.yaml"}, "the fields are before, after"),
    ]:
        response = client.post("/examples", json=EXAMPLE | fields)
        assert (response.status_code, cause in response.text, "Maria" in response.text) == (422, True, False)
    assert style.read_text() == STYLE


@pytest.mark.slow
@needs_chromium
def test_the_page_saves_a_correction_by_keyboard_and_says_why_it_cannot(page, start, style):
    page.goto(start(edit=style).url)
    page.get_by_label("Your text").fill(TEXT)
    result, save = page.locator("#rewrite"), page.get_by_role("button", name="Save as example")
    expect(result).to_have_value(REWRITE)
    expect(page.get_by_label("Strength")).to_be_hidden()

    def save_by_keyboard(text):
        result.fill(text)
        for key in ("Tab", "Tab", "Enter"):
            page.keyboard.press(key)

    save_by_keyboard("We simply got it.")
    expect(page.locator("#refusal")).to_contain_text("Not saved: the correction has 'simply'")
    expect(result).to_have_value("We simply got it.")
    save_by_keyboard("We got it, <b>thanks</b>.")
    expect(page.get_by_role("status").filter(has_text="Saved")).to_have_text(
        "Saved. The style has 2 examples."
    )
    expect(page.locator("#refusal")).to_be_empty()
    expect(save).to_be_focused()
    expect(result).to_have_value("We got it, <b>thanks</b>.")
    expect(page.locator("#headline")).to_contain_text("Rewritten with")  # by the model now
    assert read_style(style).examples[-1] == (TEXT, "We got it, <b>thanks</b>.")

    save_by_keyboard(TEXT)
    expect(page.locator("#headline")).to_have_text("Already house.")


@pytest.mark.slow
@needs_chromium
@needs_axe
def test_a_forbidden_term_is_named_and_axe_finds_no_serious_fault(page, start, style, teacher):
    teacher.reply = lambda _: said("Simply send it again.")
    page.goto(start(edit=style).url)
    page.get_by_label("Your text").fill("It must simply be sent again.")
    expect(page.locator("#verdict")).to_contain_text("It still has a term that the style forbids.")
    page.get_by_role("button", name="Save as example").click()
    expect(page.locator("#refusal")).to_contain_text("Not saved")
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert serious_faults(page) == []


@pytest.mark.slow
@needs_chromium
def test_the_page_waits_minutes_for_a_teacher(page, start):
    page.clock.install(time=0)
    page.goto(start().url)
    expect(page.locator("#model")).to_have_text("model house.yaml")
    page.clock.pause_at(10_000)
    page.route("**/transfer", lambda route: None)  # never answered
    page.get_by_label("Your text").fill("a" * 40)
    with page.expect_request("**/transfer"):
        page.clock.run_for(1000)
    page.clock.fast_forward(198_000)
    expect(page.locator("#working")).to_contain_text("199 s")
    page.clock.fast_forward(1000)
    expect(page.get_by_role("alert")).to_contain_text("no answer in 200 seconds")
