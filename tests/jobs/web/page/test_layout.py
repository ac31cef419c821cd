"""What can be seen without scrolling, at each size of window, and whether assistive software can read it."""

from itertools import pairwise

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from browsing import DESKTOP, NARROW_PHONE, PHONE, PHONE_ON_ITS_SIDE, expect_idle, grid_of
from toy_books import DRAWN_GAME


@pytest.mark.parametrize(
    ("query", "along_with_the_board"),
    [
        ("?pos=44435644365335", ["#scores", "#undo"]),
        (f"?pos={grid_of('44')}&mode=place", ["#brush", "#turn", "#turn-reason"]),
        ("?pos=4455667&mode=play", ["#side", "#level", "#offers"]),
        ("?pos=44&rest=53627&line=444&mode=review", ["#game", "#next"]),
    ],
    ids=["analyse", "place", "play", "review"],
)
def test_every_mode_fits_every_window_and_passes_axe(visit, query, along_with_the_board):
    page = visit(query)
    expect_idle(page)
    page.get_by_text("How to read the scores").click()
    for viewport in (DESKTOP, PHONE, NARROW_PHONE, PHONE_ON_ITS_SIDE):
        page.set_viewport_size(viewport)
        page.evaluate("scrollTo(0, 0)")
        assert page.evaluate("document.documentElement.scrollWidth") == viewport["width"]
        for part in ("#headline", "#board", *along_with_the_board):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    for viewport, scheme in ((PHONE, "light"), (DESKTOP, "dark")):
        page.set_viewport_size(viewport)
        page.emulate_media(color_scheme=scheme)
        results = Axe().run(page)
        assert results.violations_count == 0, results.generate_report()


def test_on_a_phone_the_charts_marks_keep_apart_and_a_tap_on_one_shows_the_board(visit):
    page = visit(f"?pos={DRAWN_GAME}&mode=review", viewport=PHONE)
    expect_idle(page)
    boxes = [mark.bounding_box() for mark in page.locator("#chart .mistake").all()]
    assert len(boxes) > 5
    assert all(left["x"] + left["width"] <= right["x"] for left, right in pairwise(boxes))
    page.locator("#mistakes button").last.click()
    for part in ("#board", "#game .ahead", "#grade"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_a_warning_about_a_threat_is_as_wide_as_any_other(visit):
    page = visit("?mode=play&pos=121212")
    page.get_by_role("switch", name="Hints").click()
    warnings = page.locator("#warnings li")
    expect(warnings).to_contain_text(["Red wins at once", "Otherwise Yellow can win"])
    assert warnings.first.bounding_box()["width"] == warnings.last.bounding_box()["width"]
