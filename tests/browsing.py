"""Chromium, and axe's check of a page's accessibility."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")
needs_axe = pytest.mark.skipif(not os.environ.get("AXE_SCRIPT"), reason="AXE_SCRIPT names no axe.min.js")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, timeout=180_000)


def serious_faults(page):
    """Evaluated, since a page's content security policy would refuse a script element."""
    page.evaluate(Path(os.environ["AXE_SCRIPT"]).read_text(encoding="utf-8"))
    found = page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")["violations"]
    return [
        (fault["id"], [node["target"] for node in fault["nodes"][:3]])
        for fault in found
        if fault["impact"] in ("serious", "critical")
    ]
