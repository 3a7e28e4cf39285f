"""Chromium, on the live site. A script error or a blocked resource fails the test."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
FLAGS = ["--disable-background-networking", "--autoplay-policy=no-user-gesture-required"]

expect.set_options(timeout=30_000)


# Playwright runs an event loop on this thread, and Django refuses queries beside one, so each
# module gives the thread back.
@pytest.fixture(scope="module")
def chromium():
    if (program := shutil.which("chromium")) is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def new_page(chromium, site):
    """A stranger's browser, with no cookies."""
    contexts, faults = [], []

    def note(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            faults.append(message.text)

    def open_page(*, phone=False, **options):
        device = PHONE if phone else DESKTOP
        contexts.append(chromium.new_context(base_url=site.url, **device | options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", note)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture(scope="session")
def admin_cookies(site):
    with site.signed_in() as client:
        return [{"name": "sessionid", "value": client.cookies["sessionid"], "url": site.url}]


@pytest.fixture
def admin_page(new_page, admin_cookies):
    page = new_page()
    page.context.add_cookies(admin_cookies)
    return page
