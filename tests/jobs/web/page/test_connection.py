"""A service that is slow, hung, stopped or started again."""

import re
import signal
from contextlib import contextmanager

from playwright.sync_api import expect

from browsing import (
    await_held,
    button,
    column,
    expect_headline,
    expect_idle,
    expect_moves,
    hold,
    type_moves,
)
from serving import HARD, serving


@contextmanager
def hung(service):
    service.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        service.process.send_signal(signal.SIGCONT)


def slow_down(page, milliseconds):
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    speeds = {"downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.emulateNetworkConditions", {"offline": False, "latency": milliseconds, **speeds})


def connection_sign(page):
    return page.get_by_text("The service does not answer")


def test_a_slow_service_holds_up_no_move(visit):
    page = visit("?mode=play&side=both")
    slow_down(page, 500)
    page.keyboard.type("44556673")
    expect_moves(page, "4455667")
    page.keyboard.press("ArrowLeft")
    button(page, "Analyse").click()
    expect(page.get_by_role("list", name="Warnings")).to_contain_text("Red wins at once")
    expect_moves(page, "445566")


def test_a_move_made_while_a_load_is_under_way_wins_over_it(visit):
    page = visit("?pos=44")
    held = hold(page, "check.*pos=12")
    type_moves(page, "12")
    expect(page.locator("#loading")).to_be_visible()
    late = await_held(page, held)
    column(page, 5).click()
    late.continue_()
    expect_idle(page)
    expect_moves(page, "445")


def test_every_mode_says_that_the_service_hangs_and_recovers_by_itself(visit, shipped_service):
    queries = "?pos=44", "?pos=44&mode=place", "?pos=1212&mode=play", "?pos=445&mode=review"
    analyse, place, play, review = pages = [visit(query, failing=True) for query in queries]
    for page in pages:
        expect_idle(page)
    with hung(shipped_service):
        analyse.keyboard.type("53")
        expect_moves(analyse, "4453")
        analyse.go_back()
        expect_moves(analyse, "445")
        expect(analyse.locator("#scores .awaited")).to_have_count(7)
        expect(analyse.locator("#progress")).to_have_text("Waiting for the service.")
        place.get_by_role("button", name="Column 1, row 1").click()
        expect_headline(place, "Checking the board")
        play.keyboard.press("1")
        review.keyboard.press("3")
        for page in pages:
            expect(connection_sign(page)).to_be_visible()
        expect_headline(play, "Yellow cannot move yet")
        expect(review.locator("#review-summary")).to_have_text("Waiting for the service.")
    expect(analyse.locator("#progress")).to_have_text("Every score is proven, with no search needed.")
    expect_headline(place, "Yellow to move")
    expect_moves(play, "121211")
    expect(review.locator("#review-summary")).to_have_text("1 move changed the result.")
    for page in pages:
        expect(connection_sign(page)).to_be_hidden()


def test_a_request_that_is_never_answered_is_sent_again(visit):
    page = visit()
    page.clock.install()
    held = hold(page, "check.*then=4")
    page.keyboard.press("4")
    await_held(page, held)
    while len(held) < 2:
        page.clock.run_for(1000)
    held[-1].continue_()
    expect(page.locator("#progress")).to_contain_text("Every score is proven")


def test_a_refusal_is_shown_and_not_left_as_waiting(visit):
    page = visit(failing=True)
    page.route("**/api/check*", lambda route: route.continue_(url=f"{route.request.url}&colour=blue"))
    page.keyboard.press("4")
    expect(page.get_by_role("alert")).to_contain_text('The service could not answer: "colour"')
    expect_idle(page)


def test_a_search_that_a_restart_cuts_short_is_not_out_of_time_and_goes_on(visit):
    with serving("--no-book", "--max-time", 600) as first:
        page = visit(f"?pos={HARD}&mode=play&side=both", at=first, failing=True)
        endless = re.compile("analysis/stream")
        page.route(endless, lambda route: route.continue_(url=route.request.url.replace("standard", "600")))
        button(page, "Analyse").click()
        expect(page.locator("#progress")).to_contain_text("Searching.")
        page.evaluate("""() => {
            const progress = document.getElementById("progress");
            window.said = [];
            new MutationObserver(() => said.push(progress.textContent)).observe(progress, { childList: true });
        }""")
    expect(connection_sign(page)).to_be_visible()
    expect(page.locator("#progress")).to_have_text("Waiting for the service.")
    with serving("--port", first.base_url.port):
        expect(page.locator("#progress")).to_contain_text("Every score is proven")
        expect(connection_sign(page)).to_be_hidden()
        expect(page.locator("#book")).to_contain_text("up to 12 discs")
    assert not any("time is up" in text for text in page.evaluate("said"))
