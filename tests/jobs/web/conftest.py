import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from serving import serving
from toy_books import proven_book, save

# Without these, Chromium calls its maker's hosts.
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@pytest.fixture(scope="session")
def toy_book(tmp_path_factory):
    return save(proven_book(), tmp_path_factory.mktemp("served") / "toy.c4b")


@pytest.fixture(scope="module")
def service(toy_book):
    with serving("--book", toy_book, "--cpus", 2) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def visit(browser, service):
    """Opens the page. The test fails on any console error, and on any request to another host."""
    contexts, faults, origin = [], [], str(service.base_url).rstrip("/")

    def open_page(query="", **options):
        contexts.append(browser.new_context(**{"reduced_motion": "reduce", **options}))
        page = contexts[-1].new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url.startswith(f"{origin}/") or faults.append(request.url))
        page.goto(f"{origin}/{query}")
        expect(page.locator("#board")).to_have_attribute("aria-busy", re.compile("true|false"))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
