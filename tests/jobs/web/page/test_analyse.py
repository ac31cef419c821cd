"""Dropping discs, and what the page says about a position."""

import random
import re

from playwright.sync_api import expect

from browsing import (
    LATE_SHOWN,
    PHONE,
    await_held,
    button,
    column,
    expect_game,
    expect_headline,
    expect_moves,
    expect_scores,
    hold,
    marked,
    type_moves,
)
from c4solver import Position
from serving import HARD, LATE, await_searches
from toy_books import DRAWN_GAME, ROOT


def test_discs_drop_by_touch_and_by_tab_and_enter(visit):
    page = visit("?pos=44", viewport=PHONE, has_touch=True)
    column(page, 2).tap()
    expect_moves(page, "442")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect_moves(page, "4423")
    expect(column(page, 3)).to_be_focused()
    expect(column(page, 3)).to_have_accessible_name(
        re.compile(r"Column 3: yellow from the bottom\. (Wins|Draws|Loses)")
    )


def test_the_example_shows_scores_ranking_warnings_and_threats(visit):
    page = visit()
    page.get_by_role("radio", name="Deep").check()
    button(page, "Example").click()
    expect_scores(page, ["+2", "+2", "0", "+2", "+11Best", "-14", "-10"])
    expect(page.get_by_role("rowheader")).to_have_text(list("5421376"))
    expect(page.get_by_role("row").nth(1)).to_contain_text("wins with its 11th disc, in 4 more moves")
    expect(page.get_by_role("list", name="Warnings")).to_contain_text("Do not play column 6")
    expect(page.locator("#threats li")).to_contain_text(
        ["Red: 1 on odd rows, 0 on even", "Yellow: 0 on odd rows, 1 on"]
    )
    assert (marked(page, "threat.red"), marked(page, "threat.yellow")) == ([[2, 5]], [[6, 4]])
    page.get_by_role("group", name="Best line").get_by_role("button").nth(6).click()
    expect_headline(page, "Red has won")
    expect(page.locator("#board")).to_be_focused()


def test_the_focus_stays_in_the_best_line(visit):
    page = visit("?pos=44")
    line = page.get_by_role("group", name="Best line").get_by_role("button")
    line.first.focus()
    page.keyboard.press("Enter")
    expect_moves(page, "444")
    expect(line.first).to_be_focused()
    page.keyboard.press("Enter")
    expect_moves(page, "4444")


def test_a_finished_game_shows_its_result_and_offers_a_new_game_and_a_review(visit):
    page = visit("?pos=445566")
    expect(page.get_by_role("list", name="Warnings")).to_contain_text("Red wins at once in column 3 or 7")
    expect(button(page, "New game")).to_be_hidden()
    page.keyboard.press("7")
    expect_headline(page, "Red has won")
    assert marked(page, "four") == [[4, 1], [5, 1], [6, 1], [7, 1]]
    button(page, "Review this game").click()
    expect(page.locator("#chart .lane")).to_have_count(7)
    button(page, "New game").click()
    expect_moves(page, "")
    type_moves(page, DRAWN_GAME)
    expect_headline(page, "A draw")


def test_a_click_that_cannot_be_a_move_is_answered_calmly(visit):
    page = visit("?pos=111111")
    page.keyboard.press("1")
    expect(page.locator("#detail")).to_have_text("Column 1 is full.")
    page.keyboard.type("23232325")
    expect(page.locator("#detail")).to_have_text("The game is over. Take a move back, or start a new game.")
    expect_game(page, "1111112323232")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_the_pages_own_rules_agree_with_the_services_in_random_games(visit, shipped_service):
    chance, games = random.Random(12), []
    for _ in range(40):
        position, moves = Position.from_moves(""), ""
        while not position.finished:
            moves += str(choice := chance.choice(position.legal_columns))
            position = position.play(choice)
        games += [moves[:-1], moves]
    script = """async games => {
        const { DiscLayout } = await import("./page/js/model/position.js");
        const layouts = games.map((moves) => new DiscLayout({ board: "7x6", grid: "", first: "", moves }));
        return layouts.map(({ grid, toMove, over, winningCells }) => [grid, toMove, over, winningCells.sort()]);
    }"""
    answers = [shipped_service.get("/api/check", params={"pos": moves}).json()["analysis"] for moves in games]
    assert visit().evaluate(script, games) == [
        ["".join(own["board"]), own["to_move"], own["finished"], sorted(own["winning_cells"])] for own in answers
    ]


def test_open_scores_are_marked_and_the_time_setting_ends_the_search(visit, service):
    page = visit(f"?pos={HARD}", at=service)
    with page.expect_request(re.compile("analysis/stream.*time=fast")):
        page.get_by_role("radio", name="Fast").check()
    expect(page.locator("#progress")).to_contain_text(re.compile("The time is up.*ranked by an estimate"))
    expect(page.locator("#scores .open").first).to_contain_text("?")
    expect(page.locator("#scores .badge")).to_have_text("Guess")
    expect(page.locator("#detail")).to_contain_text("The column marked Guess is an estimate.")


def test_a_late_answer_for_an_earlier_position_never_shows(visit, service):
    page = visit(f"?pos={ROOT}", at=service)
    held = hold(page, f"analysis/stream.*then={LATE[:-1]}&")
    type_moves(page, LATE[:-1])
    late = await_held(page, held)
    column(page, LATE[-1]).click()
    expect_scores(page, LATE_SHOWN)
    late.fulfill(body=service.get("/api/analysis/stream", params={"pos": LATE[:-1]}).text)
    page.wait_for_timeout(300)
    expect_moves(page, LATE)
    expect_scores(page, LATE_SHOWN)


def test_leaving_a_position_stops_its_search(visit, service):
    page = visit(f"?pos={ROOT}", at=service)
    page.route("**/analysis/stream*", lambda route: route.continue_(url=route.request.url.replace("standard", "30")))
    with page.expect_response(re.compile("analysis/stream")):
        button(page, "Reset").click()
    await_searches(service, 1)
    page.go_back()
    expect_moves(page, ROOT)
    await_searches(service, 0)
