"""Chromium, driven by Playwright, on pages that are opened from the disk."""

import os
import shutil
from contextlib import contextmanager

import pytest

_OFF_THE_NETWORK = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1366, "height": 768}


@contextmanager
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_OFF_THE_NETWORK)


@contextmanager
def tab(browser, viewport=DESKTOP, **options):
    """Fails if a script throws, a file is missing, or the page asks for anything from outside."""
    wrong = []
    with browser.new_context(viewport=viewport, offline=True, **options) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: wrong.append(str(error)))
        page.on("requestfailed", lambda sent: "ABORTED" in sent.failure or wrong.append(sent.url))
        page.on("request", lambda sent: sent.url.startswith(("file:", "data:", "blob:")) or wrong.append(sent.url))
        yield page
    assert wrong == []
