import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from browsing import DESKTOP
from serving import serving

# Without these, Chromium calls its maker's hosts.
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@pytest.fixture(scope="package")
def service(toy_book):
    """With next to no book, so that early positions stay unproven."""
    with serving("--book", toy_book, "--cpus", 2) as client:
        yield client


@pytest.fixture(scope="package")
def shipped_service():
    """With the book that ships, which answers at once for the first moves."""
    with serving("--cpus", 2, "--memory", "16MB") as client:
        yield client


@pytest.fixture(scope="package")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def visit(browser, shipped_service):
    """Opens the page as a new visitor. The test fails on any console error, and on any request to another host.

    `at` is the service to visit, and `failing` lets requests to it fail.
    """
    contexts, faults = [], []

    def open_page(query="", at=shipped_service, failing=False, **options):
        origin = str(at.base_url).rstrip("/")

        def logged(message):
            if message.type == "error" and not (failing and message.text.startswith("Failed to load resource")):
                faults.append(message.text)

        contexts.append(browser.new_context(**{"reduced_motion": "reduce", "viewport": DESKTOP, **options}))
        page = contexts[-1].new_page()
        page.on("console", logged)
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url.startswith(f"{origin}/") or faults.append(request.url))
        page.goto(f"{origin}/{query}")
        expect(page.locator("#board")).to_have_attribute("aria-busy", re.compile("true|false"))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
